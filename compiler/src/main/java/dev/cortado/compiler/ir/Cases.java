package dev.cortado.compiler.ir;

import java.util.Arrays;

/**
 * Where a switch goes: for {@code keys[i]}, to the successor at index {@code targets[i]}.
 *
 * @param keys ascending
 */
public record Cases(int[] keys, int[] targets, int defaultTarget) {
  /** The index of the successor for a key. */
  public int targetOf(int key) {
    int found = Arrays.binarySearch(keys, key);
    return found < 0 ? defaultTarget : targets[found];
  }

  /** The number of entries that a {@code tableswitch} would have. */
  public long span() {
    return keys.length == 0 ? 0 : (long) keys[keys.length - 1] - keys[0] + 1;
  }

  /** Whether a {@code tableswitch} is no bigger than a {@code lookupswitch}, or hardly. */
  public boolean isDense() {
    return keys.length > 0 && span() <= 2L * keys.length + 2;
  }

  /** The most bytes that the instruction takes, with its padding. */
  public int bytes() {
    return isDense() ? 16 + 4 * (int) span() : 12 + 8 * keys.length;
  }

  @Override
  public String toString() {
    return keys.length + " cases";
  }
}
