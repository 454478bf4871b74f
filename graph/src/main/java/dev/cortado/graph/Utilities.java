package dev.cortado.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Collects weighted utilities for {@link BalancedPartitioning}, from the usual sources. */
public final class Utilities {
  /** How many utilities each item has. */
  private final int[] degrees;

  private final List<int[]> holders = new ArrayList<>();
  private float[] weights = new float[16];

  /** Starts with no utilities for the given number of items. */
  public Utilities(int items) {
    degrees = new int[items];
  }

  /**
   * Adds a utility that the first {@code count} of the distinct items have, unless one or most
   * items have it.
   */
  public void add(int[] items, int count, float weight) {
    if (2L * count <= degrees.length) {
      addAlways(items, count, weight);
    }
  }

  /** Adds a utility even if most items have it. */
  public void addAlways(int[] items, int count, float weight) {
    if (count > 1 && weight > 0) {
      for (int i = 0; i < count; i++) {
        degrees[items[i]]++;
      }
      if (holders.size() == weights.length) {
        weights = Arrays.copyOf(weights, 2 * weights.length);
      }
      weights[holders.size()] = weight;
      holders.add(Arrays.copyOf(items, count));
    }
  }

  /**
   * Adds a start-up trace as LLVM does: its prefixes of length 1, 2, 4 and so on, and the whole.
   */
  public void addTrace(int[] firstCalls, float weight) {
    for (int length = 1; length < firstCalls.length; length *= 2) {
      add(firstCalls, length, weight);
    }
    add(firstCalls, firstCalls.length, weight);
  }

  /** Returns the items in the order that balanced partitioning finds. */
  public int[] order(BalancedPartitioning.Settings settings) {
    int[] starts = new int[degrees.length + 1];
    for (int item = 0; item < degrees.length; item++) {
      starts[item + 1] = Math.addExact(starts[item], degrees[item]);
    }
    int[] next = starts.clone();
    int[] utilities = new int[starts[degrees.length]];
    for (int utility = 0; utility < holders.size(); utility++) {
      list(utility, next, utilities);
    }
    return BalancedPartitioning.order(
        starts, utilities, Arrays.copyOf(weights, holders.size()), settings);
  }

  private void list(int utility, int[] next, int[] utilities) {
    for (int item : holders.get(utility)) {
      utilities[next[item]++] = utility;
    }
  }
}
