package dev.cortado.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;

/** Parses a command line with picocli, and prints help. */
final class Picocli {
  private Picocli() {}

  static int execute(List<Subcommand> subcommands, PrintWriter out, PrintWriter err, String[] args)
      throws IOException {
    CommandLine line = commandLine(subcommands);
    line.setOut(out).setErr(err);
    return execute(line, err, args);
  }

  static CommandLine commandLine(List<Subcommand> subcommands) {
    CommandSpec root = CommandSpec.create().name("cortado").mixinStandardHelpOptions(true);
    root.usageMessage().description("Compiles WebAssembly to JVM classes, guided by profiles.");
    String version = Main.class.getPackage().getImplementationVersion();
    root.version("cortado " + Objects.requireNonNullElse(version, "(unpackaged)"));
    CommandLine line = new CommandLine(root);
    for (Subcommand subcommand : subcommands) {
      CommandLine command = new CommandLine(subcommand.create());
      addHelp(command.getCommandSpec());
      line.addSubcommand(subcommand.word(), command);
    }
    return line.setExpandAtFiles(false);
  }

  private static int execute(CommandLine line, PrintWriter err, String[] args) throws IOException {
    if (args.length == 0) {
      line.usage(err);
      return UserError.BAD_USAGE;
    }
    try {
      ParseResult parsed = line.parseArgs(args);
      return new RunLast().execute(parsed);
    } catch (ParameterException e) {
      String command = e.getCommandLine().getCommandSpec().qualifiedName();
      throw UserError.usage(e.getMessage() + " (see '" + command + " --help')");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      if (e.getCause() instanceof Error cause) {
        throw cause;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private static void addHelp(CommandSpec command) {
    if (command.findOption("--help") == null) {
      command.addOption(
          OptionSpec.builder("-h", "--help")
              .usageHelp(true)
              .description("Show this help.")
              .build());
    }
    command.subcommands().values().forEach(nested -> addHelp(nested.getCommandSpec()));
  }
}
