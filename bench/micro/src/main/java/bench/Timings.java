package bench;

import dev.cortado.engine.Cortado;
import dev.cortado.runtime.WasmModule;
import dev.cortado.viewer.dump.DumpedGraph;
import dev.cortado.viewer.dump.Dumps;
import dev.cortado.viewer.schedule.Schedule;
import dev.cortado.wasi.Wasi;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Times a further instance of each jar, and scheduling of each dump and of ever longer chains. */
public final class Timings {
  private Timings() {}

  public static void main(String[] files) throws IOException {
    for (String file : files) {
      if (file.endsWith(".jar")) {
        WasmModule module = Cortado.load(Path.of(file));
        report(file, 300, () -> module.instantiate(Wasi.builder().build().imports()));
      } else {
        Dumps.read(
            Path.of(file),
            graph -> schedule(file, graph, graph.title().equals("Before matching") ? 300 : 0));
      }
    }
    for (int nodes = 10_000; nodes <= 1_000_000; nodes *= 10) {
      schedule("diamonds", diamonds(nodes / 6), 5);
    }
  }

  private static void schedule(String name, DumpedGraph graph, int rounds) {
    if (rounds > 0) {
      report(
          name + ", " + graph.nodes().size() + " nodes", rounds, () -> Schedule.approximate(graph));
    }
  }

  /** Branches that join again, each adding a value that all of them share. */
  private static DumpedGraph diamonds(int count) {
    List<DumpedGraph.Node> nodes = new ArrayList<>();
    int region = add(nodes, "Root", "control", "is_block_start");
    int shared = add(nodes, "Con", "data", "-", region);
    for (int i = 0, value = shared; i < count; i++) {
      int branch = add(nodes, "If", "control", "-", region, value);
      int then = add(nodes, "IfTrue", "control", "is_block_proj", branch);
      int otherwise = add(nodes, "IfFalse", "control", "is_block_proj", branch);
      int sum = add(nodes, "Add", "data", "-", value, shared);
      region = add(nodes, "Region", "control", "is_block_start", nodes.size(), then, otherwise);
      value = add(nodes, "Phi", "data", "-", region, sum, value);
    }
    return new DumpedGraph("", "", DumpedGraph.Dialect.C2, nodes, List.of());
  }

  private static int add(
      List<DumpedGraph.Node> nodes, String name, String category, String flag, int... inputs) {
    List<DumpedGraph.Edge> edges = new ArrayList<>();
    Arrays.stream(inputs)
        .forEach(input -> edges.add(new DumpedGraph.Edge("", edges.size(), input)));
    nodes.add(
        new DumpedGraph.Node(
            nodes.size(),
            Map.of("name", name, "category", category, flag, "true"),
            edges,
            List.of()));
    return nodes.size() - 1;
  }

  private static void report(String name, int rounds, Runnable work) {
    long[] nanos = new long[rounds];
    for (int round = 0; round < rounds; round++) {
      long start = System.nanoTime();
      work.run();
      nanos[round] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    System.out.printf("%s: median %.2f ms%n", name, nanos[rounds / 2] / 1e6);
  }
}
