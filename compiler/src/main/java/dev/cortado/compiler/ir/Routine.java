package dev.cortado.compiler.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A static method that we generate, whose first parameter is the instance. Which class it lands in
 * is decided after all code is made. There is one object for each, so routines compare by identity.
 */
public final class Routine {
  /** The function of a routine that holds no function's code. */
  public static final int GLUE = -1;

  private final String name;
  private final List<Kind> parameters;
  private final Kind result;
  private final int function;
  private final Routine whole;

  /** A routine whose name is unique in its module. The parameters leave out the instance. */
  public Routine(String name, List<Kind> parameters, Kind result, int function) {
    this(name, parameters, result, function, null);
  }

  private Routine(
      String name, List<Kind> parameters, Kind result, int function, @Nullable Routine whole) {
    this.whole = whole == null ? this : whole;
    this.name = name;
    this.parameters = parameters;
    this.result = result;
    this.function = function;
  }

  /** A routine for a part that is split off this one. */
  public Routine piece(int number, List<Kind> parameters, Kind result) {
    return new Routine(name + "$piece" + number, parameters, result, function, this);
  }

  /** The routine that this was split off, or else itself. */
  public Routine whole() {
    return whole;
  }

  /** Whether this was split off another. */
  public boolean isPiece() {
    return whole != this;
  }

  /** The method's name. */
  public String name() {
    return name;
  }

  /** The parameters after the instance. */
  public List<Kind> parameters() {
    return parameters;
  }

  /** What it returns. */
  public Kind result() {
    return result;
  }

  /** The function that it is, or is part of; or {@link #GLUE}. */
  public int function() {
    return function;
  }

  /** The method descriptor, given the internal name of the instance class. */
  public String descriptor(String instanceClass) {
    StringBuilder text = new StringBuilder("(L").append(instanceClass).append(';');
    parameters.forEach(kind -> text.append(kind.descriptor()));
    return text.append(')').append(result.descriptor()).toString();
  }

  @Override
  public String toString() {
    return name;
  }
}
