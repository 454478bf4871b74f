package dev.cortado.graph;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * The dominator tree of a flow graph, by Lengauer and Tarjan's simple algorithm in O(m log n).
 *
 * <p>Common dominators are found on demand and never tabulated (after IGV, JDK-8282043). Each block
 * keeps one skip pointer, placed as in Myers's applicative random-access stack, so a query takes
 * O(log n) steps in linear space. Queries are for reachable blocks.
 */
public final class Dominators {
  private final int[] idom;
  private final int[] depth;
  private final int[] skip;
  private final int[] preorder;
  private final int[] index;
  private final int[] subtreeSize;

  private Dominators(FlowGraph graph) {
    idom = new Search(graph).immediateDominators();
    depth = new int[graph.size()];
    skip = new int[graph.size()];
    index = new int[graph.size()];
    subtreeSize = new int[graph.size()];
    int[] order = graph.reversePostorder();
    preorder = new int[order.length];
    for (int i = order.length - 1; i >= 0; i--) {
      subtreeSize[order[i]]++;
      if (i > 0) {
        subtreeSize[idom[order[i]]] += subtreeSize[order[i]];
      }
    }
    int[] used = new int[graph.size()];
    for (int i = 1; i < order.length; i++) {
      int block = order[i];
      int parent = idom[block];
      index[block] = index[parent] + 1 + used[parent];
      used[parent] += subtreeSize[block];
      preorder[index[block]] = block;
      depth[block] = depth[parent] + 1;
      int far = skip[parent];
      boolean equalHops = depth[parent] - depth[far] == depth[far] - depth[skip[far]];
      skip[block] = equalHops ? skip[far] : parent;
    }
  }

  /** Computes the tree. */
  public static Dominators of(FlowGraph graph) {
    return new Dominators(graph);
  }

  /** The immediate dominator, or -1 for the entry and for unreachable blocks. */
  public int idom(int block) {
    return idom[block];
  }

  /** The distance from the entry in the tree. */
  public int depth(int block) {
    return depth[block];
  }

  /** Whether every path to {@code block} passes {@code dominator}. A block dominates itself. */
  public boolean dominates(int dominator, int block) {
    int distance = index[block] - index[dominator];
    return distance >= 0 && distance < subtreeSize[dominator];
  }

  /** The deepest block that dominates both. */
  public int commonDominator(int first, int second) {
    int block = first;
    while (!dominates(block, second)) {
      block = dominates(skip[block], second) ? idom[block] : skip[block];
    }
    return block;
  }

  /** The reachable blocks in a preorder of the tree, with siblings in reverse postorder. */
  public int[] preorder() {
    return preorder;
  }

  /** The scratch state of Lengauer and Tarjan's algorithm, indexed by preorder number. */
  private static final class Search {
    private final FlowGraph graph;
    private final int[] semi;
    private final int[] ancestor;
    private final int[] best;
    private final IntArrayList path = new IntArrayList();

    Search(FlowGraph graph) {
      this.graph = graph;
      int count = graph.preorder().length;
      semi = new int[count];
      Arrays.setAll(semi, i -> i);
      best = semi.clone();
      ancestor = filled(count);
    }

    int[] immediateDominators() {
      int[] blocks = graph.preorder();
      int[] dominator = new int[blocks.length];
      int[] bucket = filled(blocks.length);
      int[] nextInBucket = new int[blocks.length];
      for (int node = blocks.length - 1; node > 0; node--) {
        for (int predecessor : graph.predecessors(blocks[node])) {
          if (graph.isReachable(predecessor)) {
            semi[node] = Math.min(semi[node], semi[lowest(graph.preorderIndex(predecessor))]);
          }
        }
        nextInBucket[node] = bucket[semi[node]];
        bucket[semi[node]] = node;
        int parent = graph.preorderIndex(graph.treeParent(blocks[node]));
        ancestor[node] = parent;
        for (int waiting = bucket[parent]; waiting >= 0; waiting = nextInBucket[waiting]) {
          int lowest = lowest(waiting);
          dominator[waiting] = semi[lowest] < semi[waiting] ? lowest : parent;
        }
        bucket[parent] = -1;
      }
      int[] result = filled(graph.size());
      for (int node = 1; node < blocks.length; node++) {
        if (dominator[node] != semi[node]) {
          dominator[node] = dominator[dominator[node]];
        }
        result[blocks[node]] = blocks[dominator[node]];
      }
      return result;
    }

    /** The node with the least semidominator on the linked path above {@code node}. */
    private int lowest(int node) {
      for (int at = node; ancestor[at] >= 0 && ancestor[ancestor[at]] >= 0; at = ancestor[at]) {
        path.push(at);
      }
      while (!path.isEmpty()) {
        int at = path.popInt();
        if (semi[best[ancestor[at]]] < semi[best[at]]) {
          best[at] = best[ancestor[at]];
        }
        ancestor[at] = ancestor[ancestor[at]];
      }
      return best[node];
    }

    private static int[] filled(int length) {
      int[] array = new int[length];
      Arrays.fill(array, -1);
      return array;
    }
  }
}
