package dev.cortado.compiler.split;

import dev.cortado.compiler.ir.Block;
import dev.cortado.compiler.ir.Cases;
import dev.cortado.compiler.ir.Graph;
import dev.cortado.compiler.ir.Kind;
import dev.cortado.compiler.ir.Node;
import dev.cortado.compiler.ir.Op;
import dev.cortado.compiler.ir.Placements;
import dev.cortado.compiler.lower.Sizes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reshapes a graph so that it can be cut between any two blocks, and no block is large. */
final class Chunks {
  /** A switch is split into switches of up to two to the power of this many keys. */
  private static final int GROUP_BITS = 5;

  private static final int SMALL_SWITCH_BYTES = 16 + 8 * (1 << GROUP_BITS);

  private Chunks() {}

  /**
   * Adds an empty first block and a last one that does all the returning. Both stay in the root.
   */
  static void frame(Graph graph) {
    Kind kind = graph.routine.result();
    int result = kind == Kind.VOID ? -1 : graph.newVariable(kind);
    Block last = new Block();
    last.end(
        graph.node(
            Op.RETURN, Kind.VOID, result < 0 ? Node.NO_INPUTS : new Node[] {graph.read(result)}));
    for (Block block : graph.blocks) {
      if (block.exit().op == Op.RETURN) {
        if (result >= 0) {
          block.append(graph.assign(result, block.exit().inputs[0]));
        }
        graph.jump(block, last);
        last.frequency += block.frequency;
      }
    }
    Block first = new Block();
    first.frequency = 1;
    graph.jump(first, graph.blocks.get(0));
    graph.blocks.add(0, first);
    graph.blocks.add(last);
    graph.relink();
  }

  /** The end of the blocks that may leave the root. */
  static int movableEnd(Graph graph) {
    int size = graph.blocks.size();
    return graph.blocks.get(size - 1).exit().op == Op.RETURN ? size - 1 : size;
  }

  /** Divides long blocks, and switches of more than the given size. */
  static void divide(Graph graph, Budget budget, int maxSwitchBytes) {
    Placements placements = new Placements();
    for (Block block : graph.blocks) {
      Block last = divideStatements(graph, block, budget, placements);
      if (last.exit().op == Op.SWITCH
          && Sizes.of(last.exit()) > Math.max(maxSwitchBytes, SMALL_SWITCH_BYTES)) {
        divideSwitch(graph, last, block, placements);
      }
    }
    placements.applyTo(graph);
    graph.relink();
  }

  /** Returns the block that ends up with the exit. */
  private static Block divideStatements(
      Graph graph, Block block, Budget budget, Placements placements) {
    List<Node> statements = block.effects;
    block.effects = new ArrayList<>();
    Block current = block;
    int weight = 0;
    for (Node statement : statements) {
      int own = budget.weightOf(statement, block);
      if (weight > 0 && weight + own > budget.limit() / 10) {
        Block next = new Block();
        next.frequency = block.frequency;
        next.frequencyInLoop = block.frequencyInLoop;
        next.end(current.exit(), current.successors);
        next.weights = current.weights;
        graph.jump(current, next);
        placements.after(block, next);
        current = next;
        weight = 0;
      }
      current.append(statement);
      weight += own;
    }
    return current;
  }

  /** A key, where it leads, and how often. */
  private record Case(int key, Block target, double frequency) {}

  private static void divideSwitch(Graph graph, Block block, Block anchor, Placements placements) {
    Cases cases = block.exit().member(Cases.class);
    int[] keysPerEdge = new int[block.successors.length];
    Arrays.stream(cases.targets()).forEach(edge -> keysPerEdge[edge]++);
    List<Case> level = new ArrayList<>();
    for (int i = 0; i < cases.keys().length; i++) {
      int edge = cases.targets()[i];
      level.add(
          new Case(
              cases.keys()[i],
              block.successors[edge],
              block.edgeFrequency(edge) / keysPerEdge[edge]));
    }
    Case fallback =
        new Case(
            0, block.successors[cases.defaultTarget()], block.edgeFrequency(cases.defaultTarget()));
    int key = graph.newVariable(Kind.INT);
    block.append(graph.assign(key, block.exit().inputs[0]));
    // Each inner switch goes just before the first of its targets, so that a piece can hold both.
    Map<Block, Block> firstTargets = new IdentityHashMap<>();
    Deque<Block> inner = new ArrayDeque<>();
    int shift = 0;
    for (; level.size() > 1 << GROUP_BITS; shift += GROUP_BITS) {
      List<Case> groups = new ArrayList<>();
      for (List<Case> group :
          level.stream()
              .collect(
                  Collectors.groupingBy(
                      each -> each.key() >> GROUP_BITS, TreeMap::new, Collectors.toList()))
              .values()) {
        Block selector = new Block();
        selector.frequency = group.stream().mapToDouble(Case::frequency).sum();
        switchOn(graph, selector, key, shift, group, new Case(0, fallback.target(), 0));
        group.stream()
            .map(each -> firstTargets.getOrDefault(each.target(), each.target()))
            .filter(target -> target.id > anchor.id)
            .min(Comparator.comparingInt(target -> target.id))
            .ifPresent(first -> firstTargets.put(selector, first));
        inner.push(selector);
        groups.add(new Case(group.get(0).key() >> GROUP_BITS, selector, selector.frequency));
      }
      level = groups;
    }
    switchOn(graph, block, key, shift, level, fallback);
    for (Block selector : inner) {
      Block first = firstTargets.get(selector);
      if (first == null) {
        placements.after(anchor, selector);
      } else {
        placements.before(first, selector);
      }
    }
  }

  private static void switchOn(
      Graph graph, Block block, int variable, int shift, List<Case> cases, Case fallback) {
    Node key = graph.read(variable);
    List<Case> all = Stream.concat(cases.stream(), Stream.of(fallback)).toList();
    double total = Math.max(Double.MIN_NORMAL, all.stream().mapToDouble(Case::frequency).sum());
    graph.switchOn(
        block,
        shift == 0
            ? key
            : graph.node(Op.SHIFT_RIGHT, Kind.INT, key, graph.constant(Kind.INT, shift)),
        cases.stream().mapToInt(Case::key).toArray(),
        all.stream().map(Case::target).toList(),
        all.stream().mapToDouble(each -> each.frequency() / total).toArray());
  }
}
