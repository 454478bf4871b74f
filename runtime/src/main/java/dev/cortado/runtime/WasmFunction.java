package dev.cortado.runtime;

import org.jspecify.annotations.Nullable;

/** A function of an instance. It is also the Java form of a {@code funcref}. */
public interface WasmFunction extends Extern {
  @Override
  FunctionType type();

  /**
   * Calls the function with boxed values, as {@link ValueType} lists them.
   *
   * @return null for no result, the result if there is one, or else a list of them
   * @throws IllegalArgumentException if the arguments do not fit {@link #type}
   * @throws Trap if the guest traps or is stopped
   * @throws GuestException if the guest throws
   */
  @Nullable Object call(@Nullable Object... arguments);

  /**
   * Calls a function of numbers without boxing. Floats travel as their raw bits, a vector as two
   * values, and an {@code i32} result is sign-extended.
   */
  long[] callRaw(long... arguments);
}
