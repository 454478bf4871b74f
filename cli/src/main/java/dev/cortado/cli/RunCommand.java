package dev.cortado.cli;

import dev.cortado.engine.Cortado;
import dev.cortado.runtime.Limits;
import dev.cortado.runtime.WasmModule;
import dev.cortado.wasi.Launcher;
import dev.cortado.wasi.Wasi;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cortado run}. */
@Command(
    name = "run",
    description =
        "Runs a module, or a jar from 'compile'. Options go before FILE; all after it is the guest's.",
    modelTransformer = RunCommand.StopAtFile.class)
@SuppressWarnings("NullAway.Init")
final class RunCommand implements Callable<Integer> {
  @Option(
      names = "--dir",
      paramLabel = "HOST[::GUEST]",
      description = "Grant access to a directory.")
  List<String> directories = new ArrayList<>();

  @Option(
      names = "--env",
      paramLabel = "NAME[=VALUE]",
      description = "Set an environment variable, or pass ours on.")
  List<String> variables = new ArrayList<>();

  @Option(
      names = "--invoke",
      paramLabel = "NAME",
      description = "Call this export with ARGS as decimal numbers, and print its results.")
  @Nullable String invoke;

  @Option(
      names = "--timeout",
      paramLabel = "T",
      description = "Stop the guest after this long, such as 500ms, 10s or 2m.")
  @Nullable String timeout;

  @Option(
      names = "--max-memory",
      paramLabel = "SIZE",
      description = "Cap the guest's memory, such as 64m or 1g.")
  @Nullable String maxMemory;

  @Option(
      names = "--repeat",
      paramLabel = "N",
      description = "Run N fresh instances, check that they agree, and time each.")
  @Nullable String repeat;

  @Option(
      names = "--profile",
      paramLabel = "FILE",
      description = "Compile with a profile. May be repeated.")
  List<String> profiles = new ArrayList<>();

  @Option(
      names = "--profile-out",
      paramLabel = "FILE",
      description = "Record a profile of this run.")
  @Nullable String profileOut;

  @Parameters(index = "0", paramLabel = "FILE", description = "A .wasm module, or a jar.")
  String file;

  @Parameters(index = "1..*", paramLabel = "ARGS", description = "The guest's arguments.")
  List<String> arguments = new ArrayList<>();

  /** Leaves all that follows the module to the guest, even what looks like an option of ours. */
  static final class StopAtFile implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      command.parser().stopAtPositional(true);
      return command;
    }
  }

  /** Returns null unless the words are {@linkplain PlainArguments plain}. */
  static @Nullable RunCommand parseQuickly(List<String> words) {
    PlainArguments plain = new PlainArguments(words, true);
    RunCommand command = new RunCommand();
    command.directories = plain.take("--dir");
    command.variables = plain.take("--env");
    command.profiles = plain.take("--profile");
    command.invoke = plain.takeOne("--invoke");
    command.timeout = plain.takeOne("--timeout");
    command.maxMemory = plain.takeOne("--max-memory");
    command.repeat = plain.takeOne("--repeat");
    command.profileOut = plain.takeOne("--profile-out");
    List<String> operands = plain.operands();
    if (operands.isEmpty()) {
      return null;
    }
    command.file = operands.get(0);
    command.arguments = operands.subList(1, operands.size());
    return command;
  }

  @Override
  public Integer call() throws IOException {
    Duration limit = timeout == null ? null : Quantities.duration("--timeout", timeout);
    Limits limits =
        maxMemory == null
            ? Limits.DEFAULT
            : Limits.DEFAULT.withMemoryBytes(Quantities.bytes("--max-memory", maxMemory));
    int iterations = repeat == null ? 0 : Quantities.count("--repeat", repeat);
    Path path = Path.of(file);
    try {
      if (profileOut != null) {
        Outputs.requireDistinct(Path.of(profileOut), List.of(path));
      }
      WasmModule module = load(path);
      Wasi.Builder grants = grants(module);
      GuestRun run =
          new GuestRun(
              module, grants, Invocation.of(module, invoke, arguments), limits, limit, iterations);
      return profileOut == null
          ? run.launch()
          : Recording.whileRunning(module, Path.of(profileOut), run);
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      throw UserError.of(path, e);
    }
  }

  private Wasi.Builder grants(WasmModule module) {
    try {
      return Launcher.forProcess(
          module, invoke == null ? arguments : List.of(), directories, variables);
    } catch (IllegalArgumentException e) {
      throw UserError.of(null, e);
    }
  }

  private WasmModule load(Path path) throws IOException {
    if (isJar(path)) {
      if (!profiles.isEmpty()) {
        throw new UserError(
            path, "a jar is already compiled; give --profile to 'compile', or run the .wasm");
      }
      return Cortado.load(path);
    }
    Cortado compiler = Cortado.create().withCache(Cortado.defaultCache());
    for (String profile : profiles) {
      compiler = compiler.withProfile(Path.of(profile));
    }
    try (CompileReport report = new CompileReport(false)) {
      return (profileOut == null ? compiler : compiler.instrumented())
          .withObserver(report)
          .compile(path);
    }
  }

  private static boolean isJar(Path path) throws IOException {
    if (!Files.isRegularFile(path)) {
      return false;
    }
    try (InputStream in = new FileInputStream(path.toFile())) {
      return in.read() == 'P' && in.read() == 'K';
    }
  }
}
