package dev.cortado.graph;

import it.unimi.dsi.fastutil.floats.FloatArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** Collects weighted utilities for {@link BalancedPartitioning}, from the usual sources. */
public final class Utilities {
  private final IntArrayList[] byItem;
  private final FloatArrayList weights = new FloatArrayList();

  /** Starts with no utilities for the given number of items. */
  public Utilities(int items) {
    byItem = new IntArrayList[items];
    Arrays.setAll(byItem, unused -> new IntArrayList(0));
  }

  /**
   * Adds a utility that the first {@code count} of the distinct items have, unless one or most
   * items have it.
   */
  public void add(int[] items, int count, float weight) {
    if (2L * count <= byItem.length) {
      addAlways(items, count, weight);
    }
  }

  /** Adds a utility even if most items have it. */
  public void addAlways(int[] items, int count, float weight) {
    if (count > 1 && weight > 0) {
      for (int i = 0; i < count; i++) {
        byItem[items[i]].add(weights.size());
      }
      weights.add(weight);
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
    int[][] utilities = Arrays.stream(byItem).map(IntArrayList::toIntArray).toArray(int[][]::new);
    return BalancedPartitioning.order(utilities, weights.toFloatArray(), settings);
  }
}
