package dev.cortado.compiler.optimize;

import dev.cortado.compiler.ir.Block;
import dev.cortado.compiler.ir.Graph;
import dev.cortado.compiler.ir.Op;
import dev.cortado.graph.BlockFrequencies;
import dev.cortado.graph.BranchHeuristics;
import dev.cortado.graph.Loops;
import java.util.Arrays;

/** Gives every block its frequency and every branch its probabilities, guessing where need be. */
public final class Frequencies {
  private Frequencies() {}

  private static BlockFrequencies of(Graph graph) {
    double[][] weights =
        BranchHeuristics.estimate(
            graph.flow(),
            graph.loops(),
            id -> graph.blocks.get(id).weights,
            id -> graph.blocks.get(id).exit().op == Op.THROW);
    return BlockFrequencies.of(graph.flow(), graph.loops(), weights);
  }

  /** Sets {@link Block#frequency}, and turns {@link Block#weights} into probabilities. */
  public static void run(Graph graph) {
    BlockFrequencies frequencies = of(graph);
    for (Block block : graph.blocks) {
      block.frequency = frequencies.frequency(block.id);
      int loop = graph.loops().innermost(block.id);
      block.frequencyInLoop =
          block.frequency / (loop == Loops.NONE ? 1 : frequencies.frequency(loop));
      double[] probabilities = new double[block.successors.length];
      Arrays.setAll(probabilities, edge -> frequencies.probability(block.id, edge));
      block.weights = probabilities;
    }
  }

  /** Treats all blocks as equally frequent, to measure what frequencies are worth. */
  public static void flatten(Graph graph) {
    for (Block block : graph.blocks) {
      block.frequency = 1;
      block.weights = null;
    }
  }
}
