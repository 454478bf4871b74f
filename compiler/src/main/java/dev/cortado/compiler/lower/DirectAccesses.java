package dev.cortado.compiler.lower;

import dev.cortado.compiler.ir.Access;
import dev.cortado.compiler.ir.Block;
import dev.cortado.compiler.ir.Graph;
import dev.cortado.compiler.ir.Kind;
import dev.cortado.compiler.ir.Node;
import dev.cortado.compiler.ir.Op;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the loads and stores that use the memory's array themselves; see {@link Access#direct}.
 */
public final class DirectAccesses {
  /**
   * How often a block must have run. A direct access is always inlined by C2, but C1 inlines it
   * too, and slowly: used everywhere, it doubles the time of a first run.
   */
  private static final double HOT = Double.parseDouble(System.getProperty("direct", "1e6"));

  private DirectAccesses() {}

  /** Rewrites the accesses of hot blocks. Needs frequencies. */
  public static void run(Graph graph) {
    for (Block block : graph.blocks) {
      if (block.frequency * graph.entries >= HOT) {
        List<Node> effects = block.effects;
        block.effects = new ArrayList<>();
        effects.forEach(effect -> appendDirect(graph, block, effect));
      }
    }
  }

  private static void appendDirect(Graph graph, Block block, Node effect) {
    if (effect.member instanceof Access access) {
      if (access.checked()) {
        long extent = effect.value + access.width().bytes;
        Node view = effect.input(effect.inputs.length - 1);
        block.append(graph.node(Op.BOUNDS_CHECK, Kind.VOID, extent, null, effect.input(0), view))
                .site =
            effect.site;
      }
      effect.member = access.proven(true);
    }
    block.append(effect);
  }
}
