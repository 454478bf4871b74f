package dev.cortado.runtime.v1;

/** What an instance's memories, or its tables, may still take between them. */
final class Allowance {
  private long left;

  Allowance(long total) {
    left = total;
  }

  /** The lesser of an unsigned size and a limit. */
  static int atMost(long unsignedSize, int limit) {
    return Long.compareUnsigned(unsignedSize, limit) < 0 ? (int) unsignedSize : limit;
  }

  long left() {
    return left;
  }

  void spend(long amount) {
    left -= amount;
  }
}
