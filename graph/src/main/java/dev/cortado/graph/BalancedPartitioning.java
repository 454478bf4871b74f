package dev.cortado.graph;

import java.util.concurrent.ForkJoinTask;

/**
 * Orders items so that those which share <em>utilities</em> lie close together, by recursive
 * bisection with local search (Dhulipala et al., "Compressing graphs and indexes with recursive
 * graph bisection"; Hoag et al., "Reordering functions in mobile apps for reduced size and faster
 * start-up").
 *
 * <p>A utility with L items on the left of a cut and R on the right costs {@code -(L log(L + 1) + R
 * log(R + 1))} times its weight, so weight w acts as w copies. With unit weights and {@link
 * Settings#LLVM} the order is exactly LLVM's, down to its float arithmetic and random numbers. The
 * halves are ordered in parallel, and the result does not depend on the number of threads.
 */
public final class BalancedPartitioning {
  /** Smaller ranges are not worth a task of their own. */
  private static final int MIN_PARALLEL_ITEMS = 256;

  /**
   * How hard to search.
   *
   * @param depth how many times to bisect, after which the initial order decides
   * @param iterations the most rounds of exchanges for each bisection
   * @param skipProbability the chance of leaving out a move, which helps to leave local optima
   */
  public record Settings(int depth, int iterations, float skipProbability) {
    /** LLVM's defaults. */
    public static final Settings LLVM = new Settings(18, 40, 0.1f);
  }

  private final Settings settings;
  private final int[] order;
  private final float[] log2;

  private BalancedPartitioning(int items, Settings settings) {
    this.settings = settings;
    order = new int[items];
    log2 = new float[items + 3];
    double logOfTwo = StrictMath.log(2);
    for (int i = 1; i < log2.length; i++) {
      log2[i] = (float) (StrictMath.log(i) / logOfTwo);
    }
  }

  /**
   * Returns the items in their new order. They start in the order of their indices.
   *
   * @param utilities for each item, its distinct utilities, as indices into {@code weights}
   */
  public static int[] order(int[][] utilities, float[] weights, Settings settings) {
    int[] starts = new int[utilities.length + 1];
    for (int item = 0; item < utilities.length; item++) {
      starts[item + 1] = Math.addExact(starts[item], utilities[item].length);
    }
    int[] all = new int[starts[utilities.length]];
    for (int item = 0; item < utilities.length; item++) {
      System.arraycopy(utilities[item], 0, all, starts[item], utilities[item].length);
    }
    return order(starts, all, weights, settings);
  }

  /** Item {@code i} has {@code [starts[i], starts[i + 1])} of the utilities. Both are used up. */
  static int[] order(int[] starts, int[] utilities, float[] weights, Settings settings) {
    for (float weight : weights) {
      if (!(weight >= 0) || Float.isInfinite(weight)) {
        throw new IllegalArgumentException("a utility has a weight of " + weight);
      }
    }
    BalancedPartitioning search = new BalancedPartitioning(starts.length - 1, settings);
    search.bisect(Bisection.of(starts, utilities, weights), 0, 1, 0);
    return search.order;
  }

  private void bisect(Bisection range, int depth, int bucket, int offset) {
    if (range.size() <= 1 || depth >= settings.depth() || !range.hasUtilities()) {
      range.copyItemsTo(order, offset);
      return;
    }
    range.improve(settings, log2, new MersenneTwister(bucket));
    Bisection left = range.side(true);
    Bisection right = range.side(false);
    Runnable orderLeft = () -> bisect(left, depth + 1, 2 * bucket, offset);
    Runnable orderRight = () -> bisect(right, depth + 1, 2 * bucket + 1, offset + left.size());
    if (range.size() < MIN_PARALLEL_ITEMS) {
      orderLeft.run();
      orderRight.run();
    } else {
      ForkJoinTask.invokeAll(ForkJoinTask.adapt(orderLeft), ForkJoinTask.adapt(orderRight));
    }
  }
}
