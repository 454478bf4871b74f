package dev.cortado.profile;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A call graph as text. */
public final class Reports {
  private Reports() {}

  /** The table of {@code go tool pprof -top}. */
  public static String top(CallGraph graph) {
    WeightFormat format = WeightFormat.of(graph);
    StringBuilder text = new StringBuilder();
    legend(graph).forEach(line -> text.append(printable(line)).append('\n'));
    text.append("      flat  flat%   sum%        cum   cum%\n");
    long sum = 0;
    for (CallGraph.Node node : graph.nodes()) {
      sum += node.flat();
      long inlined = node.callers().stream().filter(CallGraph.Edge::isInline).count();
      text.append(padded(format.value(node.flat())))
          .append(' ')
          .append(format.percent(node.flat()))
          .append(' ')
          .append(format.percent(sum))
          .append(' ');
      text.append(padded(format.value(node.cumulative())))
          .append(' ')
          .append(format.percent(node.cumulative()))
          .append("  ")
          .append(printable(node.name()));
      text.append(
              inlined == 0
                  ? ""
                  : inlined == node.callers().size() ? " (inline)" : " (partial-inline)")
          .append('\n');
    }
    return text.toString();
  }

  private static String padded(String value) {
    return " ".repeat(Math.max(0, 10 - value.length())) + value;
  }

  /** A name must not be able to steer a terminal. */
  private static String printable(String text) {
    return text.chars().anyMatch(Character::isISOControl) ? text.replaceAll("\\p{Cc}", "?") : text;
  }

  /** The lines that say what a report is of. */
  public static List<String> legend(CallGraph graph) {
    Profile.Header header = graph.profile().header();
    WeightFormat format = WeightFormat.of(graph);
    List<String> lines = new ArrayList<>();
    header.mappings().stream()
        .limit(1)
        .forEach(
            binary -> {
              lines.add(binary.file().isEmpty() ? "" : "File: " + Frames.baseName(binary.file()));
              lines.add(binary.buildId().isEmpty() ? "" : "Build ID: " + binary.buildId());
            });
    header.comments().stream().filter(comment -> !comment.startsWith("#")).forEach(lines::add);
    lines.add("Type: " + graph.sampleType().type());
    if (header.timeNanos() != 0) {
      lines.add(
          "Time: "
              + Instant.ofEpochSecond(header.timeNanos() / 1_000_000_000)
                  .toString()
                  .replace("T", " ")
                  .replace("Z", " UTC"));
    }
    if (header.durationNanos() != 0) {
      String busy =
          graph.sampleType().unit().equals("nanoseconds")
              ? "(" + WeightFormat.percent(graph.total(), header.durationNanos()) + ")"
              : "";
      lines.add(
          "Duration: "
              + WeightFormat.duration(header.durationNanos())
              + ", Total samples = "
              + format.value(graph.total())
              + " "
              + busy);
    }
    long shown = graph.nodes().stream().mapToLong(CallGraph.Node::flat).sum();
    lines.add(
        "Showing nodes accounting for "
            + format.value(shown)
            + ", "
            + format.percent(shown).strip()
            + " of "
            + format.value(graph.total())
            + " total");
    if (graph.droppedNodes() > 0) {
      lines.add(
          "Dropped "
              + graph.droppedNodes()
              + (graph.droppedNodes() == 1 ? " node" : " nodes")
              + " (cum <= "
              + format.value(graph.cutoff())
              + ")");
    }
    lines.removeIf(String::isEmpty);
    return lines;
  }

  /** The graph in Graphviz's DOT language. Residual edges are dotted. */
  public static String dot(CallGraph graph) {
    WeightFormat format = WeightFormat.of(graph);
    StringBuilder text = new StringBuilder("digraph profile {\nnode [shape=box style=filled]\n");
    text.append("label=").append(quoted(legend(graph))).append(" labelloc=t\n");
    Map<CallGraph.Node, String> ids = new LinkedHashMap<>();
    for (CallGraph.Node node : graph.nodes()) {
      ids.put(node, "N" + (ids.size() + 1));
      String cumulative = format.value(node.cumulative());
      String weights =
          format.value(node.flat())
              + " of "
              + cumulative
              + " ("
              + format.percent(node.cumulative()).strip()
              + ")";
      double heat =
          Math.sqrt(Math.abs((double) node.cumulative()) / (double) Math.max(1, graph.total()));
      text.append(
          String.format(
              Locale.ROOT,
              "%s [label=%s tooltip=%s fillcolor=\"0.05 %.2f 1\"]\n",
              ids.get(node),
              quoted(List.of(node.name(), weights)),
              quoted(List.of(node.name() + " (" + cumulative + ")")),
              0.6 * heat));
    }
    ids.forEach(
        (node, id) ->
            node.callees()
                .forEach(
                    edge -> {
                      String weight = format.value(edge.weight());
                      String ends =
                          node.name()
                              + (edge.isResidual() ? " ... " : " -> ")
                              + edge.callee().name();
                      text.append(
                          String.format(
                              Locale.ROOT,
                              "%s -> %s [label=%s penwidth=%d tooltip=%s%s]\n",
                              id,
                              ids.get(edge.callee()),
                              quoted(
                                  edge.isInline() ? List.of(weight, "(inline)") : List.of(weight)),
                              1
                                  + (int)
                                      (5.0
                                          * (double) Math.abs(edge.weight())
                                          / (double) Math.max(1, graph.total())),
                              quoted(List.of(ends + " (" + weight + ")")),
                              edge.isResidual() ? " style=\"dotted\"" : ""));
                    }));
    return text.append("}\n").toString();
  }

  private static String quoted(List<String> lines) {
    return lines.stream()
        .map(line -> printable(line).replace("\\", "\\\\").replace("\"", "\\\""))
        .collect(Collectors.joining("\\n", "\"", "\""));
  }
}
