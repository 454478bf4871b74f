package dev.cortado.cli;

import dev.cortado.viewer.dump.DumpedGraph;
import dev.cortado.viewer.dump.Dumps;
import dev.cortado.viewer.schedule.Schedule;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code cortado schedule}. */
@Command(
    name = "schedule",
    description =
        "Prints the blocks of the graphs in a C2 or Graal dump: name, successors, nodes and frequency.")
@SuppressWarnings("NullAway.Init")
final class ScheduleCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "IGV XML or a .bgv, gzipped or not.")
  Path file;

  @Option(
      names = "--graph",
      paramLabel = "N",
      description = "Only the graph with this index, from 0.")
  @Nullable Integer only;

  @Option(names = "--recompute", description = "Ignore the file's own blocks.")
  boolean recompute;

  @Override
  public Integer call() throws IOException {
    forEachGraph(file, only, this::print);
    return 0;
  }

  /** Visits all graphs of a dump with their indices, or just one. */
  static void forEachGraph(Path file, @Nullable Integer only, ObjIntConsumer<DumpedGraph> action)
      throws IOException {
    AtomicInteger count = new AtomicInteger();
    Dumps.read(
        file,
        graph -> {
          int index = count.getAndIncrement();
          if (only == null || only == index) {
            action.accept(graph, index);
          }
        });
    if (count.get() == 0 || (only != null && (only < 0 || only >= count.get()))) {
      throw new UserError(
          file,
          count.get() == 0
              ? "holds no graph"
              : "has no graph " + only + "; its graphs are 0 to " + (count.get() - 1));
    }
  }

  private void print(DumpedGraph graph, int index) {
    PrintWriter out = spec.commandLine().getOut();
    List<Schedule.Block> blocks =
        (recompute ? Schedule.approximate(graph) : Schedule.of(graph)).blocks();
    UnaryOperator<String> word = name -> name.replaceAll("[\\p{Cc} ]", "_");
    out.print("graph " + index + " " + graph.title().replaceAll("\\p{Cc}", " ") + "\n");
    for (Schedule.Block block : blocks) {
      String successors =
          Arrays.stream(block.successors())
              .distinct()
              .mapToObj(next -> word.apply(blocks.get(next).name()))
              .collect(Collectors.joining(" "));
      String nodes =
          Arrays.stream(block.nodes()).mapToObj(Integer::toString).collect(Collectors.joining(" "));
      out.print(
          word.apply(block.name())
              + "\t"
              + successors
              + "\t"
              + nodes
              + "\t"
              + block.frequency()
              + "\n");
    }
  }
}
