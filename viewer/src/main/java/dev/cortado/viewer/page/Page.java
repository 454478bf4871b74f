package dev.cortado.viewer.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.GsonBuilder;
import dev.cortado.profile.CallGraph;
import dev.cortado.profile.WeightFormat;
import dev.cortado.viewer.dump.DumpedGraph;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes a page that shows graphs and needs no network. */
public final class Page {
  private static final int MAX_NAME = 44;

  private Page() {}

  /** A page of dumped graphs, to step through in order. */
  public static String ofGraphs(String title, List<DumpedGraph> graphs) {
    return render(title, graphs.parallelStream().map(DumpSheet::of).toList());
  }

  /** A page of a profile's call graph and its hottest functions. */
  public static String ofProfile(String title, CallGraph graph) {
    WeightFormat format = WeightFormat.of(graph);
    Object2IntOpenHashMap<CallGraph.Node> indices = new Object2IntOpenHashMap<>();
    List<CallGraph.Node> functions = graph.nodes();
    functions.forEach(function -> indices.put(function, indices.size()));
    double total = (double) Math.max(1, graph.total());
    double hottest =
        functions.stream()
            .mapToDouble(function -> (double) Math.abs(function.flat()))
            .reduce(1, Math::max);
    List<Sheet.Block> blocks = new ArrayList<>();
    for (CallGraph.Node function : functions) {
      List<Sheet.Edge> edges =
          function.callees().stream()
              .map(
                  edge ->
                      new Sheet.Edge(
                          indices.getInt(edge.callee()),
                          format.value(edge.weight()),
                          Math.sqrt((double) Math.abs(edge.weight()) / total),
                          edge.isResidual()))
              .toList();
      String name = function.name();
      List<String> lines =
          List.of(
              Sheet.shortened(name.substring(name.lastIndexOf('/') + 1), MAX_NAME),
              "in all " + format.value(function.cumulative()),
              name);
      blocks.add(
          new Sheet.Block(
              format.value(function.flat()),
              format.percent(function.flat()).strip(),
              Math.sqrt((double) Math.abs(function.flat()) / hottest),
              new int[0],
              lines,
              edges));
    }
    Layout layout =
        Sheet.layOut(
            blocks,
            blocks.stream()
                .map(block -> Sheet.listSize(block, block.lines().subList(0, 2)))
                .toList());
    return render(
        title,
        List.of(
            new Sheet(
                graph.sampleType().toString(),
                "call graph",
                List.of(),
                blocks,
                null,
                layout,
                null)));
  }

  private static String render(String title, List<Sheet> sheets) {
    // Gson writes < and > as escapes, so no name can end the script element.
    String data = new GsonBuilder().create().toJson(Map.of("title", title, "sheets", sheets));
    String script = resource("scene.js") + resource("painters.js") + resource("page.js");
    return resource("page.html")
        .replace("/*STYLE*/", resource("page.css"))
        .replace("/*SCRIPT*/", script)
        .replace("/*DATA*/", data);
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
