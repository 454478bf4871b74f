package dev.cortado.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The outside reference files. */
public final class Reference {
  private Reference() {}

  public static Path folder(String name) {
    Path folder = Path.of(System.getProperty("cortado.shared", "../../shared"), "reference", name);
    assumeTrue(Files.isDirectory(folder), "needs the outside test files in " + folder);
    return folder;
  }

  public static String text(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(Inflated.bytes(file.toString(), in), UTF_8);
    }
  }
}
