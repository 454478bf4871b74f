package dev.cortado.engine;

/** Hears how a compilation goes. Its methods may be called from any thread. */
public interface CompileObserver {
  /** So much of the work, from 0 to 1, is done. */
  default void progress(double done) {}

  /** So much of the profiles' weight, from 0 to 1, belongs to functions of the module. */
  default void profileMatched(double share) {}

  /**
   * What was inlined, devirtualized or split in a method, and why. One method's lines come in
   * order.
   */
  default void decision(String method, String explanation) {}
}
