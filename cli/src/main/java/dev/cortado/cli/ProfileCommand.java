package dev.cortado.cli;

import dev.cortado.profile.CallEdge;
import dev.cortado.profile.CallGraph;
import dev.cortado.profile.Profile;
import dev.cortado.profile.ProfileMerger;
import dev.cortado.profile.Reports;
import dev.cortado.runtime.v1.AtomicFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code cortado profile}. */
@Command(
    name = "profile",
    description = "Reads pprof profiles: ours, Go's or any other's, gzipped or not.")
@SuppressWarnings("NullAway.Init")
final class ProfileCommand {
  @Spec CommandSpec spec;

  /** Where a command's text goes. */
  static final class TextOutput {
    @Option(
        names = {"-o", "--output"},
        paramLabel = "OUT",
        description = "Write to a file, or for - to stdout.")
    @Nullable Path file;

    /** The file, which must be none of the inputs, or null for stdout. */
    @Nullable Path distinctFrom(List<Path> inputs) throws IOException {
      if (file == null || file.toString().equals("-")) {
        return null;
      }
      Outputs.requireDistinct(file, inputs);
      return file;
    }
  }

  /** Which graph of a profile to show. */
  static final class GraphOptions {
    @Parameters(paramLabel = "FILE", description = "The profile.")
    Path file;

    @Mixin TextOutput output;

    @Option(
        names = "--sample-type",
        paramLabel = "TYPE",
        description = "Show these values, and not the profile's default.")
    @Nullable String sampleType;

    @Option(
        names = "--node-fraction",
        paramLabel = "F",
        description = "Drop functions below this share of the weight (default: ${DEFAULT-VALUE}).")
    double nodeFraction = 0.005;

    @Option(
        names = "--edge-fraction",
        paramLabel = "F",
        description = "Drop edges below this share of the weight (default: ${DEFAULT-VALUE}).")
    double edgeFraction = 0.001;

    CallGraph graphOf(Profile profile) {
      return CallGraph.of(profile, profile.sampleIndex(sampleType))
          .trimmed(nodeFraction, edgeFraction);
    }
  }

  /** Does nothing and returns false unless the words are {@code top FILE}. */
  static boolean runQuickly(List<String> words, PrintWriter out) {
    List<String> operands = new PlainArguments(words, false).operands();
    if (operands.size() != 2 || !operands.get(0).equals("top")) {
      return false;
    }
    Path file = Path.of(operands.get(1));
    try {
      out.append(Reports.top(new GraphOptions().graphOf(Profile.read(file))));
      return true;
    } catch (IOException | IllegalArgumentException e) {
      throw UserError.of(file, e);
    }
  }

  @Command(name = "top", description = "Lists functions by weight, as 'go tool pprof -top' does.")
  void top(@Mixin GraphOptions options) throws IOException {
    report(options, Reports::top);
  }

  @Command(name = "graph", description = "Prints the trimmed call graph in the DOT language.")
  void graph(@Mixin GraphOptions options) throws IOException {
    report(options, graph -> Reports.dot(graph.withoutRedundantEdges()));
  }

  private void report(GraphOptions options, Function<CallGraph, String> render) throws IOException {
    write(options.file, options.output, profile -> render.apply(options.graphOf(profile)));
  }

  @Command(
      name = "edges",
      description = "Lists weighted call edges, in the format that the Go compiler reads.")
  void edges(
      @Parameters(paramLabel = "FILE", description = "The profile.") Path file,
      @Mixin TextOutput output)
      throws IOException {
    write(file, output, profile -> CallEdge.preprofile(CallEdge.of(profile)));
  }

  private void write(Path file, TextOutput output, Function<Profile, String> render)
      throws IOException {
    Path target = output.distinctFrom(List.of(file));
    Outputs.writeText(
        target,
        spec.commandLine().getOut(),
        UserError.in(file, () -> render.apply(Profile.read(file))));
  }

  @Command(
      name = "merge",
      description = "Sums profiles. Each run's trace stays apart. OUT may be one of the inputs.")
  void merge(
      @Parameters(paramLabel = "FILE", arity = "1..*", description = "The profiles.")
          List<Path> files,
      @Option(
              names = {"-o", "--output"},
              paramLabel = "OUT",
              required = true,
              description = "The profile to write.")
          Path output)
      throws IOException {
    ProfileMerger merger = new ProfileMerger();
    for (Path file : files) {
      UserError.in(file, () -> merger.add(Profile.read(file)));
    }
    AtomicFile.write(output, merger.result()::write);
  }
}
