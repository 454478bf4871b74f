package dev.cortado.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parameters and results of a function. */
public record FunctionType(List<ValueType> parameters, List<ValueType> results)
    implements ExternType {
  /** Copies the lists. */
  public FunctionType {
    parameters = List.copyOf(parameters);
    results = List.copyOf(results);
  }

  // Written out, because a record's own methods start the JVM's method-handle machinery.

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FunctionType type
        && parameters.equals(type.parameters)
        && results.equals(type.results);
  }

  @Override
  public int hashCode() {
    return parameters.hashCode() * 31 + results.hashCode();
  }

  @Override
  public String toString() {
    return parameters + " -> " + results;
  }
}
