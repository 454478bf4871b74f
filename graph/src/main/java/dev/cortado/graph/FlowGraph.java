package dev.cortado.graph;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.Objects;

/**
 * An immutable control-flow graph over blocks {@code 0..size-1}. Block 0 is the entry.
 *
 * <p>Blocks may be unreachable, and edges may be repeated. Returned arrays are shared: do not
 * change them.
 */
public final class FlowGraph {
  private final int[][] successors;
  private final int[][] predecessors;
  private final int[][] predecessorEdges;
  private final int[] preorder;
  private final int[] preorderIndex;
  private final int[] lastDescendant;
  private final int[] treeParent;
  private final int[] reversePostorder;
  private final int[] rank;

  private FlowGraph(int[][] successors) {
    int size = successors.length;
    this.successors = successors;
    predecessors = new int[size][];
    predecessorEdges = new int[size][];
    invertEdges();
    preorderIndex = new int[size];
    lastDescendant = new int[size];
    treeParent = new int[size];
    rank = new int[size];
    IntArrayList entered = new IntArrayList(size);
    reversePostorder = IntArrays.reverse(search(entered));
    preorder = entered.toIntArray();
    Arrays.fill(rank, -1);
    for (int i = 0; i < reversePostorder.length; i++) {
      rank[reversePostorder[i]] = i;
    }
  }

  /** Returns the graph in which block {@code b} leads to {@code successors[b]}. */
  public static FlowGraph of(int[][] successors) {
    if (successors.length == 0) {
      throw new IllegalArgumentException("a flow graph needs an entry block");
    }
    return new FlowGraph(successors);
  }

  private void invertEdges() {
    int[] counts = new int[size()];
    for (int[] targets : successors) {
      for (int target : targets) {
        counts[Objects.checkIndex(target, size())]++;
      }
    }
    for (int block = 0; block < size(); block++) {
      predecessors[block] = new int[counts[block]];
      predecessorEdges[block] = new int[counts[block]];
      counts[block] = 0;
    }
    for (int block = 0; block < size(); block++) {
      for (int edge = 0; edge < successors[block].length; edge++) {
        int target = successors[block][edge];
        predecessors[target][counts[target]] = block;
        predecessorEdges[target][counts[target]++] = edge;
      }
    }
  }

  /** Searches depth first, listing blocks as they are entered, and returns the postorder. */
  private int[] search(IntArrayList entered) {
    IntArrayList postorder = new IntArrayList(size());
    int[] followed = new int[size()];
    Arrays.fill(preorderIndex, -1);
    preorderIndex[0] = 0;
    treeParent[0] = -1;
    entered.add(0);
    for (int block = 0; block >= 0; ) {
      int[] targets = successors[block];
      if (followed[block] == targets.length) {
        lastDescendant[block] = entered.size() - 1;
        postorder.add(block);
        block = treeParent[block];
        continue;
      }
      // Last successor first, so that the first one comes first in reverse postorder.
      int target = targets[targets.length - ++followed[block]];
      if (preorderIndex[target] < 0) {
        preorderIndex[target] = entered.size();
        entered.add(target);
        treeParent[target] = block;
        block = target;
      }
    }
    return postorder.toIntArray();
  }

  /** The number of blocks, reachable or not. */
  public int size() {
    return successors.length;
  }

  /** The targets of the block's edges. An edge is named by its source and its index here. */
  public int[] successors(int block) {
    return successors[block];
  }

  /** The sources of the edges into the block, in ascending order. */
  public int[] predecessors(int block) {
    return predecessors[block];
  }

  /** For each of {@link #predecessors}, the index of the edge among that block's successors. */
  public int[] predecessorEdges(int block) {
    return predecessorEdges[block];
  }

  /** The reachable blocks, each before its successors except along the back edges of loops. */
  public int[] reversePostorder() {
    return reversePostorder;
  }

  /** The block's index in {@link #reversePostorder}, or -1 if it is unreachable. */
  public int rank(int block) {
    return rank[block];
  }

  /** Whether a path leads from the entry to the block. */
  public boolean isReachable(int block) {
    return rank[block] >= 0;
  }

  int[] preorder() {
    return preorder;
  }

  int preorderIndex(int block) {
    return preorderIndex[block];
  }

  int treeParent(int block) {
    return treeParent[block];
  }

  /** Whether {@code block} is in the depth-first subtree of {@code ancestor}. */
  boolean descendsFrom(int block, int ancestor) {
    return preorderIndex[block] >= preorderIndex[ancestor]
        && preorderIndex[block] <= lastDescendant[ancestor];
  }
}
