package dev.cortado.engine;

import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files of a compiled module, by their paths in a jar. */
interface ModuleFiles {
  /** The file that holds the name of the main class. WASI's launcher reads it too. */
  String MAIN_CLASS = "META-INF/cortado/main";

  /** A file's bytes, or null if there is no such file. */
  byte @Nullable [] read(String path) throws IOException;

  static ModuleFiles of(Map<String, byte[]> files) {
    return files::get;
  }
}
