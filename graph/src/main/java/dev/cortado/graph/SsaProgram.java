package dev.cortado.graph;

import java.util.List;
import java.util.function.IntConsumer;

/** A program in SSA form over values {@code 0..valueCount-1}, as phi elimination sees it. */
public interface SsaProgram {
  /** A value that its block defines on entry, chosen by the edge taken. */
  record Phi(int value, int[] inputs) {}

  /** The number of values. */
  int valueCount();

  /**
   * The phis of a block, with one input for each of {@link FlowGraph#predecessors}. A negative
   * input stands for a constant, and comes back unchanged as the source of a copy.
   */
  List<Phi> phis(int block);

  /** Reports the block's other reads and writes, in order and with its final branch. */
  void describe(int block, IntConsumer use, IntConsumer define);
}
