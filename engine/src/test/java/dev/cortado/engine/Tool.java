package dev.cortado.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assumptions;

/** Runs an outside program, and skips the test if there is none. */
final class Tool {
  private Tool() {}

  static void run(Path directory, List<String> command) throws IOException {
    Process process = start(directory, command);
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as("%s%n%s", command, output).isZero();
  }

  private static Process start(Path directory, List<String> command) {
    try {
      return new ProcessBuilder(command)
          .directory(directory.toFile())
          .redirectErrorStream(true)
          .start();
    } catch (IOException missing) {
      return Assumptions.abort("needs " + command.get(0) + " on the PATH");
    }
  }
}
