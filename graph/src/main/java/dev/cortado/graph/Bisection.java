package dev.cortado.graph;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Some items in their initial order, with the utilities that tell them apart, and a cut of them in
 * two.
 */
final class Bisection {
  private final int[] items;

  /** Item {@code i} has the utilities {@code [starts[i], starts[i + 1])} of {@code utilities}. */
  private final int[] starts;

  private final int[] utilities;
  private final float[] weights;
  private final boolean[] isLeft;

  /**
   * Keeps the utilities that more than one of the items has, but not all, and numbers them anew.
   */
  private Bisection(int[] items, int[] starts, int[] utilities, float[] allWeights) {
    this.items = items;
    this.starts = starts;
    this.utilities = utilities;
    isLeft = new boolean[items.length];
    int[] renamed = new int[allWeights.length];
    for (int at = 0; at < starts[items.length]; at++) {
      renamed[utilities[at]]++;
    }
    float[] kept = new float[allWeights.length];
    int count = 0;
    for (int utility = 0; utility < renamed.length; utility++) {
      kept[count] = allWeights[utility];
      renamed[utility] = renamed[utility] > 1 && renamed[utility] < items.length ? count++ : -1;
    }
    weights = Arrays.copyOf(kept, count);
    for (int item = 0, read = 0, written = 0; item < items.length; starts[++item] = written) {
      for (; read < starts[item + 1]; read++) {
        if (renamed[utilities[read]] >= 0) {
          utilities[written++] = renamed[utilities[read]];
        }
      }
    }
  }

  static Bisection of(int[][] utilitiesByItem, float[] weights) {
    int[] starts = new int[utilitiesByItem.length + 1];
    IntArrayList all = new IntArrayList();
    for (int item = 0; item < utilitiesByItem.length; item++) {
      all.addElements(all.size(), utilitiesByItem[item]);
      starts[item + 1] = all.size();
    }
    return new Bisection(
        IntStream.range(0, utilitiesByItem.length).toArray(), starts, all.elements(), weights);
  }

  int size() {
    return items.length;
  }

  boolean hasUtilities() {
    return weights.length > 0;
  }

  void copyItemsTo(int[] order, int offset) {
    System.arraycopy(items, 0, order, offset, items.length);
  }

  Bisection side(boolean left) {
    int count = 0;
    int length = 0;
    for (int item = 0; item < items.length; item++) {
      count += isLeft[item] == left ? 1 : 0;
      length += isLeft[item] == left ? starts[item + 1] - starts[item] : 0;
    }
    int[] sideItems = new int[count];
    int[] sideStarts = new int[count + 1];
    int[] sideUtilities = new int[length];
    for (int item = 0, at = 0; item < items.length; item++) {
      if (isLeft[item] == left) {
        sideItems[at] = items[item];
        System.arraycopy(
            utilities,
            starts[item],
            sideUtilities,
            sideStarts[at],
            starts[item + 1] - starts[item]);
        sideStarts[at + 1] = sideStarts[at] + starts[item + 1] - starts[item];
        at++;
      }
    }
    return new Bisection(sideItems, sideStarts, sideUtilities, weights);
  }

  /** Cuts in the middle, and then exchanges pairs of items for as long as that lowers the cost. */
  void improve(BalancedPartitioning.Settings settings, float[] log2, MersenneTwister random) {
    // For utility u, index 2u is about the left side and 2u + 1 about the right.
    int[] counts = new int[2 * weights.length];
    float[] gainsOfLeaving = new float[counts.length];
    for (int item = 0; item < items.length; item++) {
      isLeft[item] = item < (items.length + 1) / 2;
      count(item, counts, 1);
    }
    float[] gains = new float[items.length];
    boolean moved = true;
    for (int round = 0; moved && round < settings.iterations(); round++) {
      priceUtilities(counts, log2, gainsOfLeaving);
      for (int item = 0; item < items.length; item++) {
        int side = isLeft[item] ? 0 : 1;
        float gain = 0;
        for (int at = starts[item]; at < starts[item + 1]; at++) {
          gain += gainsOfLeaving[2 * utilities[at] + side];
        }
        gains[item] = gain;
      }
      moved = false;
      for (int item : exchanges(gains)) {
        if (random.nextFloat() > settings.skipProbability()) {
          count(item, counts, -1);
          isLeft[item] = !isLeft[item];
          count(item, counts, 1);
          moved = true;
        }
      }
    }
  }

  private void count(int item, int[] counts, int change) {
    int side = isLeft[item] ? 0 : 1;
    for (int at = starts[item]; at < starts[item + 1]; at++) {
      counts[2 * utilities[at] + side] += change;
    }
  }

  private void priceUtilities(int[] counts, float[] log2, float[] gainsOfLeaving) {
    for (int utility = 0; utility < weights.length; utility++) {
      int left = counts[2 * utility];
      int right = counts[2 * utility + 1];
      float cost = cost(left, right, log2);
      gainsOfLeaving[2 * utility] =
          left == 0 ? 0 : weights[utility] * (cost - cost(left - 1, right + 1, log2));
      gainsOfLeaving[2 * utility + 1] =
          right == 0 ? 0 : weights[utility] * (cost - cost(left + 1, right - 1, log2));
    }
  }

  private static float cost(int left, int right, float[] log2) {
    return -(left * log2[left + 1] + right * log2[right + 1]);
  }

  /** The best left item, the best right one, and so on while a pair gains. */
  private int[] exchanges(float[] gains) {
    int[] bySide = new int[items.length];
    Arrays.setAll(bySide, item -> item);
    int leftCount = partition(bySide);
    long[] left = ranked(bySide, 0, leftCount, gains, best(bySide, leftCount, items.length, gains));
    long[] right =
        ranked(bySide, leftCount, items.length, gains, best(bySide, 0, leftCount, gains));
    IntArrayList moves = new IntArrayList();
    for (int i = 0; i < Math.min(left.length, right.length); i++) {
      int first = bySide[(int) left[i]];
      int second = bySide[(int) right[i]];
      if (gains[first] + gains[second] <= 0) {
        break;
      }
      moves.add(first);
      moves.add(second);
    }
    return moves.toIntArray();
  }

  /** Brings the left items to the front as libstdc++ does, which decides ties as LLVM does. */
  private int partition(int[] positions) {
    int front = 0;
    for (int back = positions.length - 1; front <= back; ) {
      if (isLeft[positions[front]]) {
        front++;
      } else if (!isLeft[positions[back]]) {
        back--;
      } else {
        IntArrays.swap(positions, front, back);
      }
    }
    return front;
  }

  private static float best(int[] bySide, int from, int to, float[] gains) {
    float best = Float.NEGATIVE_INFINITY;
    for (int at = from; at < to; at++) {
      best = gains[bySide[at]] > best ? gains[bySide[at]] : best;
    }
    return best;
  }

  /**
   * The positions, in the low halves of longs, by descending gain and stably. Items that could not
   * gain even with the best partner are left out, and late in the search that is nearly all.
   */
  private static long[] ranked(int[] bySide, int from, int to, float[] gains, float bestPartner) {
    LongArrayList keys = new LongArrayList();
    for (int at = from; at < to; at++) {
      if (gains[bySide[at]] + bestPartner > 0) {
        int bits = Float.floatToRawIntBits(0f - gains[bySide[at]]);
        keys.add((long) (bits ^ (bits >> 31) >>> 1) << 32 | at);
      }
    }
    long[] sorted = keys.toLongArray();
    Arrays.sort(sorted);
    return sorted;
  }
}
