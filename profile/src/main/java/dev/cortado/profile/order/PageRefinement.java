package dev.cortado.profile.order;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Exchanges functions between pages where that lowers the area of the known traces.
 *
 * <p>In one trace, a function's <em>urgency</em> is how many calls come from its first on, and a
 * page adds to the area the greatest urgency in it. Fitting that exactly would fit the traces'
 * accidents too. So a function borrows some urgency from its group, and a page's cost is a smooth
 * maximum, in which every early function counts a little.
 */
final class PageRefinement {
  private static final double BORROWED = 0.7;
  private static final int TRIES_PER_FUNCTION = 600;

  /** The work is capped at this many tries times traces. */
  private static final long MAX_WORK = 80_000_000;

  /** Only this many of the heaviest traces count, which bounds the memory. */
  private static final int MAX_TRACES = 128;

  private final int[] order;
  private final Paging paging;
  private final int traces;
  private final float[] weights;

  /** By position in the first order, and by trace: the urgency to the fourth power. */
  private final float[][] powers;

  private final int[] pageAt;
  private final float[][] pageSums;
  private final long[] pageSizes;

  /** Improves {@code order} in place, and returns it. */
  static int[] refine(int[] order, int[] groupOf, List<TemporalProfile.Trace> all, Paging paging) {
    int traces = Math.max(1, Math.min(all.size(), MAX_TRACES));
    long tries = Math.min((long) TRIES_PER_FUNCTION * order.length, MAX_WORK / traces);
    // Fewer tries find nothing, and a large binary has little to gain at the edges of its pages.
    if (tries >= 100L * order.length) {
      new PageRefinement(order, groupOf, all, paging).run(tries);
    }
    return order;
  }

  private PageRefinement(
      int[] order, int[] groupOf, List<TemporalProfile.Trace> all, Paging paging) {
    this.order = order;
    this.paging = paging;
    List<TemporalProfile.Trace> heaviest =
        all.stream()
            .sorted(Comparator.comparingLong(trace -> -trace.weight()))
            .limit(MAX_TRACES)
            .toList();
    traces = heaviest.size();
    weights = new float[traces];
    powers = new float[order.length][traces];
    for (int trace = 0; trace < traces; trace++) {
      measure(trace, heaviest.get(trace), groupOf);
    }
    pageAt = new int[order.length];
    long end = 0;
    for (int at = 0; at < order.length; end += paging.sizes().applyAsInt(order[at++])) {
      pageAt[at] = (int) (end / paging.pageSize());
    }
    pageSums = new float[(int) (end / paging.pageSize()) + 1][traces];
    pageSizes = new long[pageSums.length];
  }

  private void measure(int index, TemporalProfile.Trace trace, int[] groupOf) {
    int[] calls = trace.functions();
    weights[index] = (float) trace.weight() * calls.length;
    float[] own = new float[groupOf.length];
    float[] groupSums = new float[groupOf.length];
    int[] groupSizes = new int[groupOf.length];
    for (int time = 0; time < calls.length; time++) {
      float urgency = 1 - (float) time / calls.length;
      own[calls[time]] = urgency * urgency * urgency * urgency;
      groupSums[groupOf[calls[time]]] += own[calls[time]];
    }
    Arrays.stream(order).forEach(function -> groupSizes[groupOf[function]]++);
    for (int at = 0; at < order.length; at++) {
      int group = groupOf[order[at]];
      powers[at][index] =
          (float)
              (own[order[at]] > 0 || groupSizes[group] == 1
                  ? own[order[at]]
                  : BORROWED * groupSums[group] / groupSizes[group]);
    }
  }

  private void run(long tries) {
    SplittableRandom random = new SplittableRandom(1);
    for (long done = 0; done < tries; done++) {
      if (done % order.length == 0) {
        sumPages();
      }
      int first = (int) (done % order.length);
      int reach = 1 << random.nextInt(4, 13);
      int second = Math.floorMod(first + random.nextInt(-reach, reach), order.length);
      if (pageAt[first] != pageAt[second] && keepsSizes(first, second) && gain(first, second) > 0) {
        exchange(first, second);
      }
    }
  }

  /** Summing anew now and then keeps rounding errors from piling up. */
  private void sumPages() {
    Arrays.stream(pageSums).forEach(sums -> Arrays.fill(sums, 0));
    for (int at = 0; at < order.length; at++) {
      for (int trace = 0; trace < traces; trace++) {
        pageSums[pageAt[at]][trace] += powers[at][trace];
      }
    }
  }

  private int sizeDifference(int first, int second) {
    return paging.sizes().applyAsInt(order[second]) - paging.sizes().applyAsInt(order[first]);
  }

  /** Pages must keep about their sizes, or the functions after them would shift to other pages. */
  private boolean keepsSizes(int first, int second) {
    int difference = sizeDifference(first, second);
    int slack = paging.pageSize() / 64;
    return Math.abs(pageSizes[pageAt[first]] + difference) <= slack
        && Math.abs(pageSizes[pageAt[second]] - difference) <= slack;
  }

  private float gain(int first, int second) {
    float[] here = pageSums[pageAt[first]];
    float[] there = pageSums[pageAt[second]];
    float gain = 0;
    for (int trace = 0; trace < traces; trace++) {
      float change = powers[second][trace] - powers[first][trace];
      if (change != 0) {
        gain +=
            weights[trace]
                * (root(here[trace])
                    + root(there[trace])
                    - root(here[trace] + change)
                    - root(there[trace] - change));
      }
    }
    return gain;
  }

  private static float root(float sum) {
    return sum < 1e-5f ? 0 : (float) Math.sqrt((float) Math.sqrt(sum));
  }

  private void exchange(int first, int second) {
    for (int trace = 0; trace < traces; trace++) {
      float change = powers[second][trace] - powers[first][trace];
      pageSums[pageAt[first]][trace] += change;
      pageSums[pageAt[second]][trace] -= change;
    }
    pageSizes[pageAt[first]] += sizeDifference(first, second);
    pageSizes[pageAt[second]] -= sizeDifference(first, second);
    IntArrays.swap(order, first, second);
    Collections.swap(Arrays.asList(powers), first, second);
  }
}
