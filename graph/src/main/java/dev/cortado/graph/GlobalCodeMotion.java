package dev.cortado.graph;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * Places floating nodes, after Click's "Global code motion, global value numbering".
 *
 * <p>A node may go anywhere on the dominator path from its deepest input down to the common
 * dominator of its uses. It goes to the coldest block there, and on a tie to the latest, which
 * keeps lives short. The walk visits only ever colder dominators, so the whole is near-linear.
 */
public final class GlobalCodeMotion {
  /** The block of a floating node that no pinned node needs. */
  public static final int UNUSED = -1;

  /** A dominator must be colder by this factor, so that rounding errors move nothing. */
  private static final double COLDER = 0.999;

  private final NodeGraph nodes;
  private final Dominators dominators;
  private final int[] early;
  private final int[] blocks;
  private final IntArrayList inputsFirst = new IntArrayList();

  /**
   * Where nodes went.
   *
   * @param blocks the block of each node, or {@link #UNUSED}
   * @param floatingOrder the placed floating nodes, each after its floating inputs
   */
  public record Placement(int[] blocks, int[] floatingOrder) {}

  private GlobalCodeMotion(NodeGraph nodes, Dominators dominators) {
    this.nodes = nodes;
    this.dominators = dominators;
    early = new int[nodes.size()];
    blocks = new int[nodes.size()];
  }

  /** Places the nodes. Every cycle of inputs should pass through a pinned node. */
  public static Placement place(
      NodeGraph nodes, Dominators dominators, IntToDoubleFunction frequency) {
    GlobalCodeMotion motion = new GlobalCodeMotion(nodes, dominators);
    motion.scheduleEarly();
    motion.scheduleLate(colderDominators(dominators, frequency));
    return new Placement(motion.blocks, motion.inputsFirst.toIntArray());
  }

  private boolean floats(int node) {
    return node >= 0 && nodes.pinnedBlock(node) == NodeGraph.FLOATING;
  }

  private void scheduleEarly() {
    Arrays.setAll(blocks, nodes::pinnedBlock);
    Arrays.setAll(early, node -> Math.max(0, blocks[node]));
    boolean[] seen = new boolean[nodes.size()];
    int[] followed = new int[nodes.size()];
    IntArrayList stack = new IntArrayList();
    for (int root = 0; root < nodes.size(); root++) {
      if (!floats(root)) {
        stack.push(root);
      }
      while (!stack.isEmpty()) {
        int node = stack.topInt();
        if (followed[node] < nodes.inputCount(node)) {
          int input = nodes.input(node, followed[node]++);
          if (floats(input) && !seen[input]) {
            seen[input] = true;
            stack.push(input);
          }
        } else if (stack.popInt() != root) {
          early[node] = deepestInputBlock(node);
          inputsFirst.add(node);
        }
      }
    }
  }

  private int deepestInputBlock(int node) {
    int deepest = 0;
    for (int i = 0; i < nodes.inputCount(node); i++) {
      int input = nodes.input(node, i);
      if (input >= 0 && dominators.depth(early[input]) > dominators.depth(deepest)) {
        deepest = early[input];
      }
    }
    return deepest;
  }

  private void scheduleLate(int[] colder) {
    for (int node = 0; node < nodes.size(); node++) {
      if (!floats(node)) {
        for (int i = 0; i < nodes.inputCount(node); i++) {
          noteUse(nodes.input(node, i), nodes.useBlock(node, i));
        }
      }
    }
    for (int at = inputsFirst.size() - 1; at >= 0; at--) {
      int node = inputsFirst.getInt(at);
      int block = blocks[node];
      if (nodes.mayHoist(node)) {
        int highest = dominators.depth(early[node]);
        while (colder[block] >= 0 && dominators.depth(colder[block]) >= highest) {
          block = colder[block];
        }
      }
      blocks[node] = block;
      for (int i = 0; i < nodes.inputCount(node); i++) {
        noteUse(nodes.input(node, i), block);
      }
    }
  }

  private void noteUse(int node, int block) {
    if (floats(node) && block >= 0) {
      blocks[node] =
          blocks[node] == UNUSED ? block : dominators.commonDominator(blocks[node], block);
    }
  }

  /** For each block, its nearest dominator that is colder, or -1. */
  private static int[] colderDominators(Dominators dominators, IntToDoubleFunction frequency) {
    int[] colder = new int[Arrays.stream(dominators.preorder()).max().orElseThrow() + 1];
    for (int block : dominators.preorder()) {
      double limit = frequency.applyAsDouble(block) * COLDER;
      int above = dominators.idom(block);
      while (above >= 0 && frequency.applyAsDouble(above) >= limit) {
        above = colder[above];
      }
      colder[block] = above;
    }
    return colder;
  }
}
