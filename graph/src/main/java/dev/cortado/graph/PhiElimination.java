package dev.cortado.graph;

import it.unimi.dsi.fastutil.ints.Int2DoubleOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2IntRBTreeMap;
import it.unimi.dsi.fastutil.ints.Int2IntSortedMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Leaves SSA form with the copies on the coldest edges, after frugal's {@code PhiProp}.
 *
 * <p>Phi inputs are taken from the most frequent edge down. Each joins its phi's variable unless
 * their lives overlap, which is what rules out lost copies. The copies that remain on an edge
 * happen at once, so they are put in an order that works, with a temporary to break each cycle.
 *
 * <p>Merging the smaller life into the larger takes O(r log² r) for r live ranges.
 */
public final class PhiElimination {
  /**
   * A move between variables. A variable is named by one of its values, and the temporary of
   * variable {@code v} by {@code valueCount + v}. A negative source is a phi's constant input.
   */
  public record Copy(int target, int source) {}

  /**
   * Copies to run, in order, on the edge from {@code source} to its successor at index {@code
   * edge}. If the source has other successors they need a block of their own.
   */
  public record EdgeCopies(int source, int edge, List<Copy> copies) {}

  /** The variable of each value, and the edges that need copies. */
  public record Result(int[] variables, List<EdgeCopies> edges) {}

  private record Affinity(int phi, int input, double frequency) {}

  private final FlowGraph graph;
  private final SsaProgram program;
  private final Liveness liveness;
  private final DisjointSets variables;

  /** For each variable in a phi, the ends of its live ranges by their starts. */
  private final Int2ObjectMap<Int2IntSortedMap> lives = new Int2ObjectOpenHashMap<>();

  private PhiElimination(FlowGraph graph, SsaProgram program) {
    this.graph = graph;
    this.program = program;
    liveness = new Liveness(graph, program.valueCount());
    variables = new DisjointSets(program.valueCount());
  }

  /** How often an edge is taken, such as {@link BlockFrequencies#edgeFrequency} tells. */
  @FunctionalInterface
  public interface EdgeFrequencies {
    /** The frequency of the edge to the block's successor at index {@code edge}. */
    double edgeFrequency(int block, int edge);
  }

  /** Assigns values to variables. The program itself is not changed. */
  public static Result run(FlowGraph graph, EdgeFrequencies frequencies, SsaProgram program) {
    PhiElimination pass = new PhiElimination(graph, program);
    List<Affinity> affinities = pass.affinities(frequencies);
    if (!affinities.isEmpty()) {
      pass.describeProgram();
    }
    affinities.sort((a, b) -> Double.compare(b.frequency(), a.frequency()));
    affinities.forEach(pass::coalesce);
    int[] variables = new int[program.valueCount()];
    Arrays.setAll(variables, pass.variables::find);
    return new Result(variables, pass.remainingCopies(variables));
  }

  private List<Affinity> affinities(EdgeFrequencies frequencies) {
    List<Affinity> affinities = new ArrayList<>();
    for (int block = 0; block < graph.size(); block++) {
      int[] sources = graph.predecessors(block);
      int[] edges = graph.predecessorEdges(block);
      for (SsaProgram.Phi phi : program.phis(block)) {
        // An input that arrives on several edges saves a copy on each.
        Int2DoubleOpenHashMap saved = new Int2DoubleOpenHashMap(2);
        for (int i = 0; i < sources.length; i++) {
          if (phi.inputs()[i] >= 0) {
            saved.addTo(phi.inputs()[i], frequencies.edgeFrequency(sources[i], edges[i]));
          }
        }
        for (int input : phi.inputs()) {
          if (saved.containsKey(input)) {
            affinities.add(new Affinity(phi.value(), input, saved.remove(input)));
          }
        }
      }
    }
    return affinities;
  }

  private void describeProgram() {
    IntArrayList[] passedOn = new IntArrayList[graph.size()];
    Arrays.setAll(passedOn, unused -> new IntArrayList());
    for (int block = 0; block < graph.size(); block++) {
      for (SsaProgram.Phi phi : program.phis(block)) {
        for (int i = 0; i < phi.inputs().length; i++) {
          if (phi.inputs()[i] >= 0) {
            passedOn[graph.predecessors(block)[i]].add(phi.inputs()[i]);
          }
        }
      }
    }
    IntConsumer use = liveness::use;
    IntConsumer define = liveness::define;
    for (int block = 0; block < graph.size(); block++) {
      List<SsaProgram.Phi> phis = program.phis(block);
      // All phis are written before any dies, so even unused ones get variables of their own.
      phis.forEach(phi -> liveness.define(phi.value()));
      phis.forEach(phi -> liveness.use(phi.value()));
      program.describe(block, use, define);
      passedOn[block].forEach(use);
      liveness.endBlock();
    }
  }

  private void coalesce(Affinity affinity) {
    int first = variables.find(affinity.phi());
    int second = variables.find(affinity.input());
    if (first == second) {
      return;
    }
    int larger = life(first).size() >= life(second).size() ? first : second;
    int smaller = larger == first ? second : first;
    Int2IntSortedMap merged = life(larger);
    for (Int2IntMap.Entry range : life(smaller).int2IntEntrySet()) {
      if (overlaps(merged, range.getIntKey(), range.getIntValue())) {
        return;
      }
    }
    merged.putAll(lives.remove(smaller));
    variables.attach(smaller, larger);
  }

  /**
   * Ranges are keyed by their negated start, so that a tail map begins at the one before a point.
   */
  private static boolean overlaps(Int2IntSortedMap life, int negatedStart, int end) {
    var before = life.tailMap(1 - end).values().iterator();
    return before.hasNext() && before.nextInt() > -negatedStart;
  }

  private Int2IntSortedMap life(int variable) {
    Int2IntSortedMap life = lives.get(variable);
    if (life == null) {
      life = new Int2IntRBTreeMap();
      int[] ranges = liveness.ranges(variable);
      for (int i = 0; i < ranges.length; i += 2) {
        life.put(-ranges[i], ranges[i + 1]);
      }
      lives.put(variable, life);
    }
    return life;
  }

  private List<EdgeCopies> remainingCopies(int[] variableOf) {
    List<EdgeCopies> edges = new ArrayList<>();
    List<Copy> parallel = new ArrayList<>();
    for (int block = 0; block < graph.size(); block++) {
      List<SsaProgram.Phi> phis = program.phis(block);
      int[] sources = graph.predecessors(block);
      for (int i = 0; i < sources.length && !phis.isEmpty(); i++) {
        parallel.clear();
        for (SsaProgram.Phi phi : phis) {
          int input = phi.inputs()[i];
          int source = input < 0 ? input : variableOf[input];
          if (source != variableOf[phi.value()]) {
            parallel.add(new Copy(variableOf[phi.value()], source));
          }
        }
        if (!parallel.isEmpty()) {
          int edge = graph.predecessorEdges(block)[i];
          edges.add(new EdgeCopies(sources[i], edge, inSequence(parallel)));
        }
      }
    }
    return edges;
  }

  /** Orders simultaneous copies so that no variable is overwritten before it is read. */
  private List<Copy> inSequence(List<Copy> parallel) {
    Int2IntOpenHashMap sourceOf = new Int2IntOpenHashMap(parallel.size());
    Int2IntOpenHashMap readers = new Int2IntOpenHashMap(parallel.size());
    for (Copy copy : parallel) {
      sourceOf.put(copy.target(), copy.source());
      readers.addTo(copy.source(), 1);
    }
    List<Copy> sequence = new ArrayList<>(parallel.size());
    for (Copy copy : parallel) {
      int target = copy.target();
      while (sourceOf.containsKey(target) && readers.get(target) == 0) {
        int source = sourceOf.remove(target);
        sequence.add(new Copy(target, source));
        readers.addTo(source, -1);
        target = source;
      }
    }
    // Only cycles are left.
    for (Copy copy : parallel) {
      int start = copy.target();
      int temporary = program.valueCount() + start;
      if (sourceOf.containsKey(start)) {
        sequence.add(new Copy(temporary, start));
      }
      for (int target = start; sourceOf.containsKey(target); ) {
        int source = sourceOf.remove(target);
        sequence.add(new Copy(target, source == start ? temporary : source));
        target = source;
      }
    }
    return sequence;
  }
}
