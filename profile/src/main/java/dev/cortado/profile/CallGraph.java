package dev.cortado.profile;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
    private long flat;
    private long cumulative;
    private int lastSample = -1;

    private Node(String name) {
      this.name = name;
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
        index = callees.stream().collect(Collectors.toMap(Edge::callee, edge -> edge));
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

  private final Frames frames;
  private final int sampleIndex;
  private final @Nullable Node[] byFunction;
  private final List<Node> nodes;
  private long total;
  private long cutoff;
  private int droppedNodes;

  private CallGraph(Frames frames, int sampleIndex, IntPredicate keeps) {
    this.frames = frames;
    this.sampleIndex = sampleIndex;
    byFunction = new Node[frames.names.size()];
    IntStream.range(0, byFunction.length)
        .filter(keeps)
        .forEach(id -> byFunction[id] = new Node(frames.names.get(id)));
    List<Profile.Sample> samples = frames.profile.samples();
    for (int i = 0; i < samples.size(); i++) {
      if (samples.get(i).values()[sampleIndex] != 0) {
        add(i, samples.get(i).locations(), samples.get(i).values()[sampleIndex]);
      }
    }
    nodes =
        Arrays.stream(byFunction)
            .flatMap(Stream::ofNullable)
            .filter(node -> node.flat != 0 || node.cumulative != 0)
            .toList();
  }

  /** The graph of one of a profile's sample types. */
  public static CallGraph of(Profile profile, int sampleIndex) {
    return new CallGraph(new Frames(profile), sampleIndex, function -> true);
  }

  /** Adds a stack from its root down. Recursion counts once. */
  private void add(int sample, int[] stack, long weight) {
    total += Math.abs(weight);
    Node caller = null;
    boolean skipped = false;
    boolean seenUserFrame = false;
    frames:
    for (int depth = stack.length - 1; depth >= 0; depth--) {
      int[] functions = frames.byLocation[stack[depth]];
      for (int inlined = functions.length - 1; inlined >= 0; inlined--) {
        boolean isCut = frames.dropped.get(functions[inlined]);
        if (isCut && seenUserFrame) {
          break frames;
        }
        seenUserFrame |= !isCut;
        Node node = byFunction[functions[inlined]];
        if (node != null) {
          node.cumulative += node.lastSample == sample ? 0 : weight;
          node.lastSample = sample;
          if (caller != null && caller != node) {
            addCall(caller.edgeTo(node), sample, weight, skipped, inlined < functions.length - 1);
          }
          caller = node;
        }
        skipped = node == null;
      }
    }
    if (caller != null && !skipped) {
      caller.flat += weight;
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
    long sum = nodes.stream().mapToLong(Node::flat).sum();
    long nodeCutoff = Math.abs((long) ((double) sum * nodeFraction));
    long edgeCutoff = Math.abs((long) ((double) sum * edgeFraction));
    CallGraph trimmed =
        new CallGraph(
            frames,
            sampleIndex,
            id ->
                byFunction[id] != null
                    && Math.abs(requireNonNull(byFunction[id]).cumulative) >= nodeCutoff);
    trimmed.cutoff = nodeCutoff;
    trimmed.droppedNodes = nodes.size() - trimmed.nodes.size();
    for (Node node : trimmed.nodes) {
      node.callers.removeIf(edge -> Math.abs(edge.weight) < edgeCutoff);
      node.callees.removeIf(edge -> Math.abs(edge.weight) < edgeCutoff);
    }
    return trimmed;
  }

  /**
   * Removes residual edges whose caller still reaches their callee another way, as a drawing wants.
   */
  public CallGraph withoutRedundantEdges() {
    for (Node node :
        nodes.stream()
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
  public List<Node> nodes() {
    return nodes.stream()
        .sorted(
            Comparator.comparingLong((Node node) -> -Math.abs(node.flat))
                .thenComparing(Node::name, CallEdge.BYTE_ORDER))
        .toList();
  }

  /** The profile that this is the graph of. */
  public Profile profile() {
    return frames.profile;
  }

  /** What the weights measure. */
  public Profile.SampleType sampleType() {
    return frames.profile.header().sampleTypes().get(sampleIndex);
  }

  /** The weight of all samples, whatever was trimmed. */
  public long total() {
    return total;
  }

  /** How many nodes were trimmed. */
  public int droppedNodes() {
    return droppedNodes;
  }

  /** The cumulative weight below which nodes were trimmed. */
  public long cutoff() {
    return cutoff;
  }
}
