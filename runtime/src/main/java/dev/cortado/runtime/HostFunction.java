package dev.cortado.runtime;

/**
 * A Java function for a guest to import. What it throws passes through the guest unchanged, but for
 * a {@link GuestException}, which the guest may catch.
 */
@FunctionalInterface
public interface HostFunction {
  /** Reads the arguments from {@code call}, and sets the results there. */
  void call(HostCall call);
}
