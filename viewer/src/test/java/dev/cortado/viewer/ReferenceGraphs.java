package dev.cortado.viewer;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cortado.viewer.dump.DumpedGraph;
import dev.cortado.viewer.dump.Dumps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The outside dumps. */
final class ReferenceGraphs {
  private ReferenceGraphs() {}

  static Path file(String name) {
    Path file = Path.of(System.getProperty("cortado.shared", "../../shared"), "reference", name);
    assumeTrue(Files.exists(file), "needs the outside test file " + file);
    return file;
  }

  static List<Path> dumpsIn(String folder) throws IOException {
    try (Stream<Path> files = Files.list(file("graphs/" + folder))) {
      return files.filter(file -> file.toString().matches(".*\\.(xml|bgv)\\.gz")).sorted().toList();
    }
  }

  static List<DumpedGraph> read(Path file) throws IOException {
    List<DumpedGraph> graphs = new ArrayList<>();
    Dumps.read(file, graphs::add);
    return graphs;
  }
}
