package dev.cortado.viewer.schedule;

import dev.cortado.graph.FlowGraph;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Groups the control nodes that the entry reaches into blocks, as IGV does. */
final class ControlBlocks {
  /** The control nodes of each block, in order. */
  final List<IntArrayList> members = new ArrayList<>();

  /** The block that each control node is listed in. */
  final int[] blockOf;

  /**
   * The first block that runs only after each control node: for a projection, the one beyond it.
   */
  final int[] blockAfter;

  /** The block at whose end a phi needs what comes by way of each control node. */
  final int[] blockLeaving;

  private final Roles roles;
  private final BitSet controlsData = new BitSet();
  private final List<IntArrayList> successors = new ArrayList<>();
  private final List<DoubleArrayList> weights = new ArrayList<>();
  private final IntArrayList unfinished = new IntArrayList();

  ControlBlocks(Roles roles) {
    this.roles = roles;
    blockOf = new int[roles.size()];
    Arrays.fill(blockOf, Roles.NONE);
    blockAfter = blockOf.clone();
    blockLeaving = blockOf.clone();
    for (int node = roles.control.nextClearBit(0);
        node < roles.size();
        node = roles.control.nextClearBit(node + 1)) {
      if (roles.inputs[node].length > 0) {
        controlsData.set(roles.inputs[node][0]);
      }
    }
    blockStartingAt(roles.entry);
    while (!unfinished.isEmpty()) {
      finish(unfinished.popInt());
    }
  }

  private int newBlock() {
    members.add(new IntArrayList(4));
    successors.add(new IntArrayList(2));
    weights.add(new DoubleArrayList(2));
    return members.size() - 1;
  }

  private int blockStartingAt(int node) {
    if (blockOf[node] == Roles.NONE) {
      add(newBlock(), node);
      unfinished.push(node);
    }
    return blockOf[node];
  }

  private void add(int block, int node) {
    members.get(block).add(node);
    blockOf[node] = block;
    blockAfter[node] = block;
    blockLeaving[node] = block;
  }

  private void finish(int first) {
    int block = blockOf[first];
    int last = first;
    while (roles.next[last].size() == 1 && continuesBlock(roles.next[last].getInt(0))) {
      last = roles.next[last].getInt(0);
      add(block, last);
    }
    for (int target : roles.next[last]) {
      if (roles.endsBlock.get(target) && continuesBlock(target)) {
        add(block, target);
        roles.next[target].forEach(beyond -> linkThrough(block, target, beyond));
      } else {
        link(block, blockStartingAt(target), roles.weights[target]);
      }
    }
  }

  private boolean continuesBlock(int node) {
    return !roles.startsBlock.get(node) && blockOf[node] == Roles.NONE;
  }

  private void linkThrough(int block, int projection, int beyond) {
    int target = blockStartingAt(beyond);
    boolean isJoin = roles.startsBlock.get(beyond) || roles.next[projection].size() > 1;
    if (isJoin && controlsData.get(projection)) {
      // What depends on the projection needs a block that only this edge leads to.
      if (blockAfter[projection] == block) {
        blockAfter[projection] = newBlock();
        blockLeaving[projection] = blockAfter[projection];
        link(block, blockAfter[projection], roles.weights[projection]);
      }
      link(blockAfter[projection], target, 1);
    } else {
      blockAfter[projection] = isJoin ? block : target;
      link(block, target, roles.weights[projection]);
    }
  }

  private void link(int from, int to, double weight) {
    successors.get(from).add(to);
    weights.get(from).add(weight);
  }

  FlowGraph flow() {
    return FlowGraph.of(successors.stream().map(IntArrayList::toIntArray).toArray(int[][]::new));
  }

  double[][] edgeWeights() {
    return weights.stream().map(DoubleArrayList::toDoubleArray).toArray(double[][]::new);
  }
}
