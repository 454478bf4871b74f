package dev.cortado.graph;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Where variables are live, found by walking back from each use (Brandner et al., "Computing
 * liveness sets for SSA-form programs"). It does not need SSA form, and costs as much as its
 * answer.
 *
 * <p>Describe blocks {@code 0, 1, ...} in turn with {@link #use}, {@link #define} and {@link
 * #endBlock}, in execution order. Every event gets the next position, and a variable's life is a
 * set of half-open position ranges.
 */
public final class Liveness {
  private final FlowGraph graph;
  private final int[] lastEvent;
  private final int[] blockEnds;
  private int blocksEnded;

  // By position. Each variable's events are chained backwards.
  private final IntArrayList previousEvent = new IntArrayList();
  private final IntArrayList blockAt = new IntArrayList();
  private final BitSet definitions = new BitSet();

  // By block, stamped with the number of the walk that set them.
  private final int[] definedIn;
  private final int[] liveInto;
  private final int[] liveOutOf;
  private int walk;
  private final IntArrayList liveInBlocks = new IntArrayList();
  private final IntArrayList liveOutBlocks = new IntArrayList();

  /** Starts describing block 0 of a program with the given number of variables. */
  public Liveness(FlowGraph graph, int variables) {
    this.graph = graph;
    lastEvent = new int[variables];
    Arrays.fill(lastEvent, -1);
    blockEnds = new int[graph.size()];
    definedIn = new int[graph.size()];
    liveInto = new int[graph.size()];
    liveOutOf = new int[graph.size()];
  }

  /** Records a read. */
  public void use(int variable) {
    previousEvent.add(lastEvent[variable]);
    lastEvent[variable] = blockAt.size();
    blockAt.add(blocksEnded);
  }

  /** Records a write. */
  public void define(int variable) {
    definitions.set(blockAt.size());
    use(variable);
  }

  /** Moves on to the next block. */
  public void endBlock() {
    previousEvent.add(-1);
    blockAt.add(blocksEnded);
    blockEnds[blocksEnded++] = blockAt.size();
  }

  /** The blocks at whose start the variable is live, in no order. */
  public int[] liveInBlocks(int variable) {
    explore(variable);
    return liveInBlocks.toIntArray();
  }

  /**
   * The variable's life as start and end positions in turn. The ranges do not overlap, and are in
   * no order. Two variables can share storage if no range of one overlaps a range of the other.
   */
  public int[] ranges(int variable) {
    explore(variable);
    IntArrayList ranges = new IntArrayList(2);
    int event = lastEvent[variable];
    while (event >= 0) {
      int block = blockAt.getInt(event);
      int end = liveOutOf[block] == walk ? blockEnds[block] : -1;
      liveOutOf[block] = 0;
      for (; event >= start(block); event = previousEvent.getInt(event)) {
        end = Math.max(end, event + 1);
        if (definitions.get(event)) {
          ranges.add(event);
          ranges.add(end);
          end = -1;
        }
      }
      if (end >= 0) {
        ranges.add(start(block));
        ranges.add(end);
      }
    }
    addBlocksPassedThrough(ranges);
    return ranges.toIntArray();
  }

  private void addBlocksPassedThrough(IntArrayList ranges) {
    for (int i = 0; i < liveOutBlocks.size(); i++) {
      int first = liveOutBlocks.getInt(i);
      if (liveOutOf[first] == walk && (first == 0 || liveOutOf[first - 1] != walk)) {
        int last = first;
        while (last + 1 < graph.size() && liveOutOf[last + 1] == walk) {
          last++;
        }
        ranges.add(start(first));
        ranges.add(blockEnds[last]);
      }
    }
  }

  private int start(int block) {
    return block == 0 ? 0 : blockEnds[block - 1];
  }

  private void explore(int variable) {
    walk++;
    liveInBlocks.clear();
    liveOutBlocks.clear();
    for (int event = lastEvent[variable]; event >= 0; event = previousEvent.getInt(event)) {
      int block = blockAt.getInt(event);
      if (definitions.get(event)) {
        definedIn[block] = walk;
      } else if (previousEvent.getInt(event) < start(block)) {
        markLiveIn(block);
      }
    }
    for (int i = 0; i < liveInBlocks.size(); i++) {
      for (int source : graph.predecessors(liveInBlocks.getInt(i))) {
        if (liveOutOf[source] != walk) {
          liveOutOf[source] = walk;
          liveOutBlocks.add(source);
          if (definedIn[source] != walk && liveInto[source] != walk) {
            markLiveIn(source);
          }
        }
      }
    }
  }

  private void markLiveIn(int block) {
    liveInto[block] = walk;
    liveInBlocks.add(block);
  }
}
