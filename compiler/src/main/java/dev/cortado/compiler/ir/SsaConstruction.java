package dev.cortado.compiler.ir;

import dev.cortado.graph.DisjointSets;
import dev.cortado.graph.Dominators;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns a builder's variables into SSA form, after Cytron et al. It is semi-pruned: only variables
 * that some block reads before writing get phis, and dead-code removal drops those not needed.
 */
final class SsaConstruction {
  private record Write(int variable, Node value, Block block) {}

  private record Incoming(Block block, int index) {}

  private final Graph graph;
  private final Map<Block, List<Node>> reads = new IdentityHashMap<>();
  private final List<Write> writes = new ArrayList<>();
  private final BitSet readAcrossBlocks = new BitSet();

  /** For each variable, its writes in the dominators of the current block, and maybe stale ones. */
  private final Int2ObjectMap<List<Write>> reaching = new Int2ObjectOpenHashMap<>();

  SsaConstruction(Graph graph) {
    this.graph = graph;
  }

  /** Returns a stand-in for what a variable holds on entry to a block. */
  Node noteRead(Block block, int variable) {
    Node standIn = graph.read(variable);
    reads.computeIfAbsent(block, unused -> new ArrayList<>(4)).add(standIn);
    readAcrossBlocks.set(variable);
    return standIn;
  }

  void noteWrite(Block block, int variable, Node value) {
    writes.add(new Write(variable, value, block));
  }

  void run() {
    graph.relink();
    writes.removeIf(write -> !readAcrossBlocks.get(write.variable()) || !isLive(write.block()));
    if (!readAcrossBlocks.isEmpty()) {
      placePhis();
      rename();
    }
    graph.variables.clear();
  }

  private boolean isLive(Block block) {
    return block.id < graph.blocks.size() && graph.blocks.get(block.id) == block;
  }

  /**
   * Dominance frontiers in Cooper, Harvey and Kennedy's way, less what iterating them finds anyway:
   * a block that has a loop's header in its frontier leaves all outer joins to that header. Whole
   * frontiers would be quadratic in the depth of loops.
   */
  private IntArrayList[] frontiers() {
    Dominators dominators = graph.dominators();
    IntArrayList[] frontiers = new IntArrayList[graph.blocks.size()];
    Arrays.setAll(frontiers, unused -> new IntArrayList(2));
    DisjointSets headers = new DisjointSets(frontiers.length);
    int[] order = graph.flow().reversePostorder();
    for (int rank = order.length - 1; rank > 0; rank--) {
      int join = order[rank];
      for (int source : graph.flow().predecessors(join)) {
        boolean isBackEdge = dominators.dominates(join, source);
        for (int runner = headers.find(source);
            runner != dominators.idom(join)
                && (frontiers[runner].isEmpty() || frontiers[runner].topInt() != join);
            runner = headers.find(dominators.idom(runner))) {
          frontiers[runner].add(join);
          if (isBackEdge && runner != join) {
            headers.attach(runner, join);
          }
        }
      }
    }
    return frontiers;
  }

  private void placePhis() {
    IntArrayList[] frontiers = frontiers();
    IntArrayList[] writers = new IntArrayList[graph.variables.size()];
    for (Write write : writes) {
      if (writers[write.variable()] == null) {
        writers[write.variable()] = new IntArrayList(4);
      }
      writers[write.variable()].add(write.block().id);
    }
    int[] hasPhi = new int[frontiers.length];
    int[] visited = new int[frontiers.length];
    for (int variable = 0; variable < writers.length; variable++) {
      IntArrayList work = writers[variable];
      int stamp = variable + 1;
      while (work != null && !work.isEmpty()) {
        int writer = work.popInt();
        for (int i = 0; visited[writer] != stamp && i < frontiers[writer].size(); i++) {
          int join = frontiers[writer].getInt(i);
          if (hasPhi[join] != stamp) {
            hasPhi[join] = stamp;
            addPhi(graph.blocks.get(join), variable);
            work.push(join);
          }
        }
        visited[writer] = stamp;
      }
    }
  }

  private void addPhi(Block block, int variable) {
    Node phi =
        graph.node(
            Op.PHI,
            graph.variables.get(variable),
            variable,
            null,
            new Node[block.predecessors.length]);
    phi.block = block;
    block.phis.add(phi);
  }

  private void rename() {
    List<List<Write>> writesIn = new ArrayList<>();
    List<List<Incoming>> feeds = new ArrayList<>();
    for (int i = 0; i < graph.blocks.size(); i++) {
      writesIn.add(new ArrayList<>());
      feeds.add(new ArrayList<>());
    }
    writes.forEach(write -> writesIn.get(write.block().id).add(write));
    for (Block block : graph.blocks) {
      for (int i = 0; i < block.predecessors.length && !block.phis.isEmpty(); i++) {
        feeds.get(block.predecessors[i].id).add(new Incoming(block, i));
      }
    }
    for (int id : graph.dominators().preorder()) {
      Block block = graph.blocks.get(id);
      for (Node phi : block.phis) {
        writesReaching(phi.variable(), block).add(new Write(phi.variable(), phi, block));
      }
      for (Node standIn : reads.getOrDefault(block, List.of())) {
        standIn.replaceWith(valueOf(standIn.variable(), block));
      }
      for (Write write : writesIn.get(id)) {
        writesReaching(write.variable(), block).add(write);
      }
      for (Incoming edge : feeds.get(id)) {
        for (Node phi : edge.block().phis) {
          phi.inputs[edge.index()] = valueOf(phi.variable(), block);
        }
      }
    }
  }

  private Node valueOf(int variable, Block block) {
    List<Write> stack = writesReaching(variable, block);
    return stack.isEmpty()
        ? graph.constant(graph.variables.get(variable), 0)
        : stack.get(stack.size() - 1).value();
  }

  /** In a preorder walk, a write that does not dominate this block dominates no later one. */
  private List<Write> writesReaching(int variable, Block block) {
    List<Write> stack = reaching.computeIfAbsent(variable, unused -> new ArrayList<>());
    while (!stack.isEmpty()
        && !graph.dominators().dominates(stack.get(stack.size() - 1).block().id, block.id)) {
      stack.remove(stack.size() - 1);
    }
    return stack;
  }
}
