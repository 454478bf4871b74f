package dev.cortado.graph;

import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Guesses at branch weights where nothing was measured, after Ball and Larus. */
public final class BranchHeuristics {
  /** An edge out of a loop, against one that stays: loops are taken to run about 16 times. */
  private static final double LOOP_EXIT = 1.0 / 15;

  /** An edge after which a cold block cannot be avoided. */
  private static final double COLD = 1e-4;

  private BranchHeuristics() {}

  /**
   * Returns weights for {@link BlockFrequencies}.
   *
   * @param known the weights of a block's successors, or null to have them estimated
   * @param isCold whether a block is not expected to run, as one that reports an error
   */
  public static double[][] estimate(
      FlowGraph graph, Loops loops, IntFunction<double @Nullable []> known, IntPredicate isCold) {
    BitSet doomed = doomedBlocks(graph, isCold);
    double[][] weights = new double[graph.size()][];
    for (int block = 0; block < weights.length; block++) {
      double[] given = known.apply(block);
      weights[block] = given != null ? given : guess(graph, loops, doomed, block);
    }
    return weights;
  }

  private static double[] guess(FlowGraph graph, Loops loops, BitSet doomed, int block) {
    int[] targets = graph.successors(block);
    int loop = loops.innermost(block);
    double[] weights = new double[targets.length];
    for (int edge = 0; edge < targets.length; edge++) {
      boolean exits = loop != Loops.NONE && !loops.contains(loop, targets[edge]);
      weights[edge] = doomed.get(targets[edge]) ? COLD : exits ? LOOP_EXIT : 1;
    }
    return weights;
  }

  private static BitSet doomedBlocks(FlowGraph graph, IntPredicate isCold) {
    BitSet doomed = new BitSet();
    int[] order = graph.reversePostorder();
    for (int i = order.length - 1; i >= 0; i--) {
      int[] targets = graph.successors(order[i]);
      boolean allDoomed = targets.length > 0;
      for (int target : targets) {
        allDoomed &= doomed.get(target);
      }
      if (allDoomed || isCold.test(order[i])) {
        doomed.set(order[i]);
      }
    }
    return doomed;
  }
}
