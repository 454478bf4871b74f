package dev.cortado.profile;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A weighted call graph with a node for each function, inlined or not, as pprof and Go's
 * profile-guided optimizer build it. Building takes time linear in the frames of all samples.
 *
 * <pre>{@code
 * Profile profile = Profile.read(file);
 * for (CallGraph.Node node : CallGraph.of(profile, profile.sampleIndex(null)).trimmed(0.005, 0.001).nodes()) ...
 * }</pre>
 */
public final class CallGraph {
  /** A function. */
  public static final class Node {
    /** Most nodes have a few edges, for which a linear search is fastest. A hub gets an index. */
    private static final int MAX_UNINDEXED = 8;

    private final String name;
    private final List<Edge> callers = new ArrayList<>(0);
    private final List<Edge> callees = new ArrayList<>(0);
    private @Nullable Map<Node, Edge> index;
    private final long flat;
    private final long cumulative;

    private Node(String name, long flat, long cumulative) {
      this.name = name;
      this.flat = flat;
      this.cumulative = cumulative;
    }

    /** The function's name. */
    public String name() {
      return name;
    }

    /** The weight of the samples that it is the leaf of. */
    public long flat() {
      return flat;
    }

    /** The weight of the samples that it is in. */
    public long cumulative() {
      return cumulative;
    }

    /** The edges to it. */
    public List<Edge> callers() {
      return Collections.unmodifiableList(callers);
    }

    /** The edges from it. */
    public List<Edge> callees() {
      return Collections.unmodifiableList(callees);
    }

    private Edge edgeTo(Node callee) {
      if (index == null && callees.size() > MAX_UNINDEXED) {
        index = new HashMap<>();
        for (Edge edge : callees) {
          index.put(edge.callee, edge);
        }
      }
      Edge edge = index == null ? null : index.get(callee);
      for (int i = 0; index == null && i < callees.size(); i++) {
        edge = callees.get(i).callee == callee ? callees.get(i) : edge;
      }
      if (edge == null) {
        edge = new Edge(this, callee);
        callees.add(edge);
        callee.callers.add(edge);
        if (index != null) {
          index.put(callee, edge);
        }
      }
      return edge;
    }
  }

  /** The calls from one function to another. */
  public static final class Edge {
    private final Node caller;
    private final Node callee;
    private long weight;
    private boolean isInline = true;
    private boolean isResidual;
    private int lastSample = -1;

    private Edge(Node caller, Node callee) {
      this.caller = caller;
      this.callee = callee;
    }

    /** Who calls. */
    public Node caller() {
      return caller;
    }

    /** Who is called. */
    public Node callee() {
      return callee;
    }

    /** The weight of the samples that it is in. */
    public long weight() {
      return weight;
    }

    /** Whether the callee was inlined every time. */
    public boolean isInline() {
      return isInline;
    }

    /** Whether it stands for a path through functions that were trimmed. */
    public boolean isResidual() {
      return isResidual;
    }
  }

  private static final class ByFlatWeight implements Comparator<Node> {
    @Override
    public int compare(Node first, Node second) {
      int byWeight = Long.compare(Math.abs(second.flat), Math.abs(first.flat));
      return byWeight != 0 ? byWeight : CallEdge.compareCodePoints(first.name, second.name);
    }
  }

  private final FunctionWeights weights;
  private final long nodeCutoff;
  private final long edgeCutoff;

  /** Made on first use, as a whole graph is mostly wanted only to be trimmed. */
  private @Nullable List<Node> nodes;

  private CallGraph(FunctionWeights weights, long nodeCutoff, long edgeCutoff) {
    this.weights = weights;
    this.nodeCutoff = nodeCutoff;
    this.edgeCutoff = edgeCutoff;
  }

  /** The graph of one of a profile's sample types. */
  public static CallGraph of(Profile profile, int sampleIndex) {
    return new CallGraph(new FunctionWeights(new Frames(profile), sampleIndex), 0, 0);
  }

  private boolean hasWeight(int function) {
    return weights.flat[function] != 0 || weights.cumulative[function] != 0;
  }

  private boolean keeps(int function) {
    return Math.abs(weights.cumulative[function]) >= nodeCutoff;
  }

  private List<Node> build() {
    @Nullable Node[] byFunction = new Node[weights.flat.length];
    List<Node> built = new ArrayList<>();
    for (int id = 0; id < byFunction.length; id++) {
      if (keeps(id) && hasWeight(id)) {
        Node node =
            new Node(weights.frames.names.get(id), weights.flat[id], weights.cumulative[id]);
        byFunction[id] = node;
        built.add(node);
      }
    }
    int number = 0;
    for (Profile.Sample sample : profile().samples()) {
      long weight = sample.values()[weights.sampleIndex];
      if (weight != 0) {
        addCalls(byFunction, number++, weights.frames.stack(sample), weight);
      }
    }
    for (Node node : built) {
      dropLightEdges(node.callers);
      dropLightEdges(node.callees);
    }
    built.sort(new ByFlatWeight());
    return Collections.unmodifiableList(built);
  }

  private void dropLightEdges(List<Edge> edges) {
    int kept = 0;
    for (Edge edge : edges) {
      if (Math.abs(edge.weight) >= edgeCutoff) {
        edges.set(kept++, edge);
      }
    }
    edges.subList(kept, edges.size()).clear();
  }

  /** Adds a stack from its root down. Recursion counts once. */
  private void addCalls(@Nullable Node[] byFunction, int sample, int[] stack, long weight) {
    Node caller = null;
    boolean skipped = false;
    for (int depth = stack.length - 1; depth >= 0; depth--) {
      int[] functions = weights.frames.byLocation[stack[depth]];
      for (int inlined = functions.length - 1; inlined >= 0; inlined--) {
        Node node = byFunction[functions[inlined]];
        if (node != null) {
          if (caller != null && caller != node) {
            addCall(caller.edgeTo(node), sample, weight, skipped, inlined < functions.length - 1);
          }
          caller = node;
        }
        skipped = node == null;
      }
    }
  }

  private static void addCall(
      Edge edge, int sample, long weight, boolean isResidual, boolean isInline) {
    if (edge.lastSample != sample) {
      edge.lastSample = sample;
      edge.weight += weight;
      edge.isResidual |= isResidual;
      edge.isInline &= isInline;
    }
  }

  /**
   * The graph without the nodes and edges whose cumulative weight is below the given shares of the
   * whole. It is built anew from the samples, so paths through dropped nodes become residual edges.
   */
  public CallGraph trimmed(double nodeFraction, double edgeFraction) {
    long sum = 0;
    for (int function = 0; function < weights.flat.length; function++) {
      sum += keeps(function) ? weights.flat[function] : 0;
    }
    return new CallGraph(
        weights,
        Math.max(nodeCutoff, Math.abs((long) ((double) sum * nodeFraction))),
        Math.abs((long) ((double) sum * edgeFraction)));
  }

  /**
   * Removes residual edges whose caller still reaches their callee another way, as a drawing wants.
   */
  public CallGraph withoutRedundantEdges() {
    for (Node node :
        nodes().stream()
            .sorted(Comparator.comparingLong(each -> Math.abs(each.cumulative)))
            .toList()) {
      Comparator<Edge> heaviestFirst =
          Comparator.comparingLong((Edge edge) -> -Math.abs(edge.weight))
              .thenComparing(edge -> edge.caller.name);
      for (Edge edge :
          node.callers.stream()
              .sorted(heaviestFirst.reversed())
              .takeWhile(Edge::isResidual)
              .toList()) {
        if (hasDetour(edge)) {
          node.callers.remove(edge);
          edge.caller.callees.remove(edge);
        }
      }
    }
    return this;
  }

  private static boolean hasDetour(Edge direct) {
    Set<Node> seen = new HashSet<>(List.of(direct.callee));
    for (Deque<Node> work = new ArrayDeque<>(seen); !work.isEmpty(); ) {
      for (Edge edge : work.poll().callers) {
        if (edge != direct && seen.add(edge.caller)) {
          work.add(edge.caller);
        }
      }
    }
    return seen.contains(direct.caller);
  }

  /** The nodes, by descending flat weight and then by name. */
  public synchronized List<Node> nodes() {
    if (nodes == null) {
      nodes = build();
    }
    return nodes;
  }

  /** The profile that this is the graph of. */
  public Profile profile() {
    return weights.frames.profile;
  }

  /** What the weights measure. */
  public Profile.SampleType sampleType() {
    return profile().header().sampleTypes().get(weights.sampleIndex);
  }

  /** The weight of all samples, whatever was trimmed. */
  public long total() {
    return weights.total;
  }

  /** How many nodes were trimmed. */
  public int droppedNodes() {
    int dropped = 0;
    for (int function = 0; function < weights.flat.length; function++) {
      dropped += hasWeight(function) && !keeps(function) ? 1 : 0;
    }
    return dropped;
  }

  /** The cumulative weight below which nodes were trimmed. */
  public long cutoff() {
    return nodeCutoff;
  }
}
