package dev.cortado.graph;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The loop forest of a flow graph, after Havlak's "Nesting of reducible and irreducible loops".
 *
 * <p>A loop is named by its header, the block of it that a depth-first search enters first. It is
 * irreducible if it can also be entered elsewhere.
 */
public final class Loops {
  /** Stands for "in no loop". */
  public static final int NONE = -1;

  private final int[] parent;
  private final int[] depth;
  private final int[] treeIndex;
  private final int[] treeSize;
  private final BitSet headers = new BitSet();
  private final BitSet irreducible = new BitSet();

  private Loops(FlowGraph graph) {
    parent = new int[graph.size()];
    depth = new int[graph.size()];
    treeIndex = new int[graph.size()];
    treeSize = new int[graph.size()];
    Arrays.fill(parent, NONE);
    collapseInnermostFirst(graph);
    numberForest(graph.preorder());
  }

  /** Finds the loops. */
  public static Loops of(FlowGraph graph) {
    return new Loops(graph);
  }

  private void collapseInnermostFirst(FlowGraph graph) {
    DisjointSets collapsed = new DisjointSets(graph.size());
    Int2ObjectMap<IntSet> sideEntries = new Int2ObjectOpenHashMap<>();
    IntArrayList work = new IntArrayList();
    int[] order = graph.preorder();
    for (int i = order.length - 1; i >= 0; i--) {
      int header = order[i];
      for (int source : graph.predecessors(header)) {
        if (graph.descendsFrom(source, header)) {
          headers.set(header);
          work.push(source);
        }
      }
      while (!work.isEmpty()) {
        int source = work.popInt();
        if (!graph.isReachable(source)) {
          continue;
        }
        int member = collapsed.find(source);
        if (!graph.descendsFrom(member, header)) {
          irreducible.set(header);
          sideEntries.computeIfAbsent(header, unused -> new IntOpenHashSet()).add(member);
        } else if (member != header) {
          parent[member] = header;
          collapsed.attach(member, header);
          work.addElements(work.size(), graph.predecessors(member));
          if (irreducible.get(member)) {
            work.addAll(sideEntries.remove(member));
          }
        }
      }
    }
  }

  private void numberForest(int[] order) {
    for (int i = order.length - 1; i >= 0; i--) {
      int block = order[i];
      treeSize[block]++;
      if (parent[block] != NONE) {
        treeSize[parent[block]] += treeSize[block];
      }
    }
    int[] used = new int[parent.length];
    int usedByRoots = 0;
    for (int block : order) {
      int outer = parent[block];
      if (outer == NONE) {
        treeIndex[block] = usedByRoots;
        usedByRoots += treeSize[block];
      } else {
        treeIndex[block] = treeIndex[outer] + 1 + used[outer];
        used[outer] += treeSize[block];
      }
      depth[block] = (outer == NONE ? 0 : depth[outer]) + (isHeader(block) ? 1 : 0);
    }
  }

  /** Whether the block heads a loop. */
  public boolean isHeader(int block) {
    return headers.get(block);
  }

  /** The innermost loop that holds the block, or {@link #NONE}. A header is in its own loop. */
  public int innermost(int block) {
    return isHeader(block) ? block : parent[block];
  }

  /** The innermost loop that holds the block and is not headed by it, or {@link #NONE}. */
  public int parent(int block) {
    return parent[block];
  }

  /** How many loops hold the block. */
  public int depth(int block) {
    return depth[block];
  }

  /** Whether a reachable block is in the loop or in one nested within it. */
  public boolean contains(int header, int block) {
    int distance = treeIndex[block] - treeIndex[header];
    return distance >= 0 && distance < treeSize[header];
  }

  /** Whether the loop can be entered other than through its header. */
  public boolean isIrreducible(int header) {
    return irreducible.get(header);
  }

  /** Whether no loop is irreducible. */
  public boolean areReducible() {
    return irreducible.isEmpty();
  }
}
