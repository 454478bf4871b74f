package dev.cortado.runtime.v1;

import dev.cortado.runtime.ExternType;
import dev.cortado.runtime.Global;
import org.jspecify.annotations.Nullable;

/** A global that is imported or exported. The others are fields of the generated instance class. */
public final class GlobalCell implements Global {
  private final ExternType.OfGlobal type;

  /** The bits of a number, or the two halves of a vector. */
  public final long[] numbers = new long[2];

  /** The value of a reference, at index 0. */
  public final @Nullable Object[] references = new Object[1];

  GlobalCell(ExternType.OfGlobal type) {
    this.type = type;
  }

  /** A global with a first value. */
  public static GlobalCell holding(ExternType.OfGlobal type, @Nullable Object value) {
    GlobalCell cell = new GlobalCell(type);
    Values.unbox(type.value(), value, cell.numbers, cell.references, 0);
    return cell;
  }

  @Override
  public ExternType.OfGlobal type() {
    return type;
  }

  @Override
  public @Nullable Object get() {
    return Values.box(type.value(), numbers, references, 0);
  }

  @Override
  public void set(@Nullable Object value) {
    if (!type.mutable()) {
      throw new IllegalStateException("the global is immutable");
    }
    Values.unbox(type.value(), value, numbers, references, 0);
  }
}
