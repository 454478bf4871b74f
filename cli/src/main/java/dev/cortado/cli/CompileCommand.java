package dev.cortado.cli;

import static java.util.Objects.requireNonNull;

import dev.cortado.engine.Cortado;
import dev.cortado.runtime.v1.AtomicFile;
import dev.cortado.viewer.dump.DumpedGraph;
import dev.cortado.viewer.dump.IgvWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code cortado compile}. */
@Command(name = "compile", description = "Compiles a module to a jar.")
@SuppressWarnings("NullAway.Init")
final class CompileCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "MODULE.wasm", description = "The module.")
  Path module;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT.jar",
      description = "The jar to write.")
  @Nullable Path output;

  @Option(
      names = "--class",
      paramLabel = "NAME",
      description = "Make a library with this typed class. Without it, the jar stands alone.")
  @Nullable String className;

  @Option(
      names = "--profile",
      paramLabel = "FILE",
      description = "Be guided by a profile. May be repeated.")
  List<Path> profiles = new ArrayList<>();

  @Option(
      names = "--instrument",
      description =
          "Make code that records a profile, to the file that the system property cortado.profile names.")
  boolean instrument;

  @Option(
      names = "--explain",
      description = "Tell what was inlined, devirtualized and split, and why.")
  boolean explain;

  @Option(
      names = "--dump-igv",
      paramLabel = "FILE",
      description = "Write a function's graphs after each pass, as IGV XML.")
  @Nullable Path dump;

  @Option(
      names = "--function",
      paramLabel = "NAME",
      description = "The function to dump, by name or index.")
  @Nullable String function;

  /** Does nothing and returns false unless the words are {@linkplain PlainArguments plain}. */
  static boolean runQuickly(List<String> words) throws IOException {
    PlainArguments plain = new PlainArguments(words, false);
    CompileCommand command = new CompileCommand();
    Path output = plain.takeOutput();
    command.className = plain.takeOne("--class");
    command.profiles = plain.take("--profile").stream().map(Path::of).toList();
    if (output == null || plain.operands().size() != 1) {
      return false;
    }
    command.module = Path.of(plain.operands().get(0));
    command.writeJar(output);
    return true;
  }

  @Override
  public Integer call() throws IOException {
    if ((dump == null) != (function == null) || (dump == null && output == null)) {
      throw UserError.usage(
          dump == null && function == null
              ? "name the jar to write with -o"
              : "--dump-igv and --function go together");
    }
    if (dump != null) {
      Outputs.requireDistinct(dump, Stream.concat(Stream.of(module), profiles.stream()).toList());
      List<DumpedGraph> graphs =
          UserError.in(module, () -> PassGraphs.of(module, requireNonNull(function), profiles));
      AtomicFile.write(dump, out -> IgvWriter.write(graphs, out));
    }
    if (output != null) {
      writeJar(output);
    }
    return 0;
  }

  private void writeJar(Path output) throws IOException {
    Outputs.requireDistinct(output, Stream.concat(Stream.of(module), profiles.stream()).toList());
    CompileReport report = new CompileReport(explain);
    Cortado compiler =
        (instrument ? Cortado.create().instrumented() : Cortado.create()).withObserver(report);
    for (Path profile : profiles) {
      compiler = compiler.withProfile(profile);
    }
    try (report) {
      if (className == null) {
        compiler.writeJar(module, output);
      } else {
        compiler.writeLibrary(module, className, output);
      }
    } catch (IllegalArgumentException e) {
      throw UserError.of(module, e);
    } catch (IOException e) {
      throw UserError.of(output, e);
    }
    if (explain) {
      report.explainTo(spec.commandLine().getOut());
    }
  }
}
