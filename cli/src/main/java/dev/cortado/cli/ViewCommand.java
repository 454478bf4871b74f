package dev.cortado.cli;

import dev.cortado.profile.CallGraph;
import dev.cortado.profile.Profile;
import dev.cortado.runtime.v1.ProfileWriter;
import dev.cortado.viewer.dump.DumpedGraph;
import dev.cortado.viewer.dump.Dumps;
import dev.cortado.viewer.page.Page;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code cortado view}. */
@Command(
    name = "view",
    description =
        "Writes one self-contained page that shows a dump, a profile, or a function of a module.")
@SuppressWarnings("NullAway.Init")
final class ViewCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "IGV XML, a .bgv, a pprof profile, or a .wasm.")
  Path file;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT.html",
      description = "The page to write (default: the file's name with .html, here).")
  @Nullable Path output;

  @Option(
      names = "--function",
      paramLabel = "NAME",
      description = "For a module, the function to show, by name or index.")
  @Nullable String function;

  @Option(
      names = "--profile",
      paramLabel = "FILE",
      description = "For a module, a profile to compile with. May be repeated.")
  List<Path> profiles = new ArrayList<>();

  @Option(
      names = "--graph",
      paramLabel = "N",
      description = "For a dump, only the graph with this index.")
  @Nullable Integer only;

  @Option(
      names = "--sample-type",
      paramLabel = "TYPE",
      description = "For a profile, the values to show.")
  @Nullable String sampleType;

  @Override
  public Integer call() throws IOException {
    String name = String.valueOf(file.getFileName());
    Path page =
        output != null ? output : Path.of(name.replaceFirst("(\\.[a-z]+)?(\\.gz)?$", ".html"));
    Outputs.requireDistinct(page, Stream.concat(Stream.of(file), profiles.stream()).toList());
    Outputs.writeText(page, spec.commandLine().getOut(), UserError.in(file, () -> render(name)));
    spec.commandLine().getErr().println("cortado: wrote " + page);
    return 0;
  }

  private String render(String name) throws IOException {
    if (function != null) {
      return Page.ofGraphs(name + ": " + function, PassGraphs.of(file, function, profiles));
    } else if (isModule()) {
      throw new UserError(file, "name the function to show with --function");
    } else if (Dumps.isDump(file)) {
      List<DumpedGraph> graphs = new ArrayList<>();
      ScheduleCommand.forEachGraph(file, only, (graph, index) -> graphs.add(graph));
      return Page.ofGraphs(name, graphs);
    }
    Profile profile = Profile.read(file);
    // Our own profiles have edges only among their calls.
    boolean isOurs =
        profile.header().comments().stream()
            .anyMatch(comment -> comment.startsWith(ProfileWriter.MARK));
    int index = profile.sampleIndex(sampleType == null && isOurs ? "samples" : sampleType);
    return Page.ofProfile(
        name, CallGraph.of(profile, index).trimmed(0.005, 0.001).withoutRedundantEdges());
  }

  private boolean isModule() throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(in.readNBytes(4), new byte[] {0, 'a', 's', 'm'});
    }
  }
}
