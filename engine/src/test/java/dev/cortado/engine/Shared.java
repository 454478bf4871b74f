package dev.cortado.engine;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** The outside test files. */
final class Shared {
  private Shared() {}

  static Path folder(String name) {
    Path folder = Path.of(System.getProperty("cortado.shared", "../../shared"), name);
    assumeTrue(Files.isDirectory(folder), "needs the outside test files in " + folder);
    return folder;
  }
}
