package dev.cortado.cli;

import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code cortado completion}. */
@Command(
    name = "completion",
    description = "Prints a completion script for bash and zsh: source <(cortado completion)")
@SuppressWarnings("NullAway.Init")
final class CompletionCommand implements Runnable {
  @Spec CommandSpec spec;

  @Override
  public void run() {
    spec.commandLine()
        .getOut()
        .print(AutoComplete.bash("cortado", Picocli.commandLine(List.of(Subcommand.values()))));
  }
}
