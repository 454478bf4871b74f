package dev.cortado.engine;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The jar or folder that some of Cortado's own classes come from. */
record ClassPathEntry(Path path) {
  static ClassPathEntry holding(String resource) throws IOException {
    String url = String.valueOf(ClassPathEntry.class.getClassLoader().getResource(resource));
    int end = url.length() - resource.length();
    if (url.startsWith("jar:file:") && url.indexOf("!/") == end - 2) {
      return new ClassPathEntry(Path.of(URI.create(url.substring("jar:".length(), end - 2))));
    } else if (url.startsWith("jar:file:")) {
      // A jar within a jar changes only with the outer one.
      return new ClassPathEntry(
          Path.of(URI.create(url.substring("jar:".length(), url.indexOf("!/")))));
    } else if (url.startsWith("file:")) {
      return new ClassPathEntry(Path.of(URI.create(url.substring(0, end))));
    }
    throw new IOException("cannot read Cortado's own classes from " + url);
  }

  /** The jar, or all that is in the folder. */
  List<Path> files() throws IOException {
    return Files.isDirectory(path) ? filesUnder(path) : List.of(path);
  }

  private static List<Path> filesUnder(Path folder) throws IOException {
    try (Stream<Path> walk = Files.walk(folder)) {
      return walk.filter(Files::isRegularFile).sorted().toList();
    }
  }

  /** Adds the files of a package and of those below it, by their paths. */
  void copyPackage(String packagePath, Map<String, byte[]> target) throws IOException {
    try (FileSystem jar = Files.isDirectory(path) ? null : FileSystems.newFileSystem(path)) {
      Path root = jar == null ? path : jar.getPath("/");
      for (Path file : filesUnder(root.resolve(packagePath))) {
        target.put(root.relativize(file).toString().replace('\\', '/'), Files.readAllBytes(file));
      }
    }
  }
}
