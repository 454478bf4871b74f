package dev.cortado.compiler.ir;

import static java.util.Objects.requireNonNull;

import dev.cortado.graph.Dominators;
import dev.cortado.graph.FlowGraph;
import dev.cortado.graph.Liveness;
import dev.cortado.graph.Loops;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The code of one routine. The package description tells of its two forms. */
public final class Graph {
  /** A block that a profile implies to have run fewer times than this never ran. */
  public static final double NEVER = 0.1;

  public final Routine routine;

  /** The entry first, and the rest in the order of the source, which keeps loops together. */
  public final List<Block> blocks = new ArrayList<>();

  /** The live nodes by id, from dead-code removal until tree form. */
  public List<Node> nodes = List.of();

  /** In tree form, the kind of each variable. */
  public final List<Kind> variables = new ArrayList<>();

  /** In tree form, the variable in which each parameter arrives. */
  public int[] parameterVariables = {};

  /** How often a profile saw the routine entered, or NaN if none knows it. */
  public double entries = Double.NaN;

  private int nextId;
  private int lastMark;
  private @Nullable FlowGraph flow;
  private @Nullable Dominators dominators;
  private @Nullable Loops loops;

  /** A graph with no blocks yet. */
  public Graph(Routine routine) {
    this.routine = routine;
  }

  /** A node that is in no block yet. */
  public Node node(Op op, Kind kind, long value, @Nullable Object member, Node... inputs) {
    return new Node(nextId++, op, kind, value, member, inputs);
  }

  /** A node with inputs alone. */
  public Node node(Op op, Kind kind, Node... inputs) {
    return node(op, kind, 0, null, inputs);
  }

  /** A constant, of which an int or a float keeps the low 32 bits. */
  public Node constant(Kind kind, long bits) {
    return node(Op.CONSTANT, kind, kind.slots() == 1 ? (int) bits : bits, null, Node.NO_INPUTS);
  }

  /** The instance. */
  public Node instance() {
    return node(Op.INSTANCE, Kind.REFERENCE, Node.NO_INPUTS);
  }

  /** Adds a variable. */
  public int newVariable(Kind kind) {
    variables.add(kind);
    return variables.size() - 1;
  }

  /** A read of a variable. */
  public Node read(int variable) {
    return node(Op.VARIABLE, variables.get(variable), variable, null, Node.NO_INPUTS);
  }

  /** A statement of tree form that writes a variable. */
  public Node assign(int variable, Node tree) {
    return node(Op.ASSIGN, Kind.VOID, variable, null, tree);
  }

  /** Ends a block with a jump. */
  public void jump(Block from, Block to) {
    from.end(node(Op.GOTO, Kind.VOID, Node.NO_INPUTS), to);
  }

  /** Ends a block with a two-way branch. */
  public void branch(
      Block from, Condition condition, Node left, Node right, Block then, Block otherwise) {
    if (then == otherwise) {
      jump(from, then);
    } else {
      from.end(node(Op.IF, Kind.VOID, 0, condition, left, right), then, otherwise);
    }
  }

  /**
   * Ends a block with a switch.
   *
   * @param keys ascending
   * @param targets one for each key, and then the default
   * @param weights one for each target, or null
   */
  public void switchOn(
      Block from, Node key, int[] keys, List<Block> targets, double @Nullable [] weights) {
    Map<Block, Integer> edges = new LinkedHashMap<>();
    targets.forEach(target -> edges.putIfAbsent(target, edges.size()));
    int[] edgeOf = targets.stream().mapToInt(edges::get).toArray();
    int fallback = edgeOf[keys.length];
    int[] kept = IntStream.range(0, keys.length).filter(i -> edgeOf[i] != fallback).toArray();
    if (kept.length == 0) {
      jump(from, targets.get(keys.length));
      return;
    }
    Cases cases =
        new Cases(
            Arrays.stream(kept).map(i -> keys[i]).toArray(),
            Arrays.stream(kept).map(i -> edgeOf[i]).toArray(),
            fallback);
    from.end(node(Op.SWITCH, Kind.VOID, 0, cases, key), edges.keySet().toArray(new Block[0]));
    if (weights != null) {
      double[] summed = new double[edges.size()];
      for (int i = 0; i < edgeOf.length; i++) {
        summed[edgeOf[i]] += weights[i];
      }
      from.weights = summed;
    }
  }

  /** A value for {@link Node#mark} that no node has yet. */
  public int newMark() {
    return ++lastMark;
  }

  /** Whether a profile knows this routine. */
  public boolean isMeasured() {
    return !Double.isNaN(entries);
  }

  /**
   * Brings all that is derived from successors up to date: drops unreachable blocks, numbers the
   * rest, and lists their predecessors. A block with phis may only have lost edges since.
   */
  public void relink() {
    FlowGraph all = numberBlocks();
    flow = blocks.removeIf(block -> !all.isReachable(block.id)) ? numberBlocks() : all;
    dominators = null;
    loops = null;
    Object2IntOpenHashMap<Block> oldIndex = new Object2IntOpenHashMap<>();
    for (Block block : blocks) {
      int[] sources = flow.predecessors(block.id);
      Block[] predecessors = new Block[sources.length];
      Arrays.setAll(predecessors, i -> blocks.get(sources[i]));
      if (!block.phis.isEmpty() && !Arrays.equals(predecessors, block.predecessors)) {
        realignPhis(block, predecessors, oldIndex);
      }
      block.predecessors = predecessors;
    }
  }

  private static void realignPhis(
      Block block, Block[] predecessors, Object2IntOpenHashMap<Block> oldIndex) {
    for (int i = 0; i < block.predecessors.length; i++) {
      Block source = block.predecessors[i];
      while (source.absorbedBy != null) {
        source = source.absorbedBy;
      }
      oldIndex.put(source, i);
    }
    for (Node phi : block.phis) {
      Node[] before = phi.inputs;
      phi.inputs = new Node[predecessors.length];
      Arrays.setAll(phi.inputs, i -> before[oldIndex.getInt(predecessors[i])]);
    }
  }

  private FlowGraph numberBlocks() {
    for (int i = 0; i < blocks.size(); i++) {
      blocks.get(i).id = i;
    }
    int[][] successors = new int[blocks.size()][];
    for (Block block : blocks) {
      successors[block.id] = new int[block.successors.length];
      for (int edge = 0; edge < block.successors.length; edge++) {
        successors[block.id][edge] = block.successors[edge].id;
      }
    }
    return FlowGraph.of(successors);
  }

  /** The control flow as of the last {@link #relink}. */
  public FlowGraph flow() {
    return requireNonNull(flow);
  }

  /** The dominators as of the last {@link #relink}. */
  public Dominators dominators() {
    if (dominators == null) {
      dominators = Dominators.of(flow());
    }
    return dominators;
  }

  /** The loops as of the last {@link #relink}. */
  public Loops loops() {
    if (loops == null) {
      loops = Loops.of(flow());
    }
    return loops;
  }

  /** In tree form, where variables are live. Parameters are written on entry. */
  public Liveness liveness() {
    Liveness liveness = new Liveness(flow(), variables.size());
    IntConsumer use = liveness::use;
    IntConsumer define = liveness::define;
    Arrays.stream(parameterVariables).forEach(define);
    for (Block block : blocks) {
      block.forEachAccess(use, define);
      liveness.endBlock();
    }
    return liveness;
  }

  /** In tree form, how often each variable is read or written. */
  public double[] accessFrequencies() {
    double[] frequencies = new double[variables.size()];
    for (Block block : blocks) {
      IntConsumer count = variable -> frequencies[variable] += block.frequency;
      block.forEachAccess(count, count);
    }
    return frequencies;
  }
}
