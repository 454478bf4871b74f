package dev.cortado.engine;

import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files of a compiled module, by their paths in a jar. */
interface ModuleFiles {

  /** A file's bytes, or null if there is no such file. */
  byte @Nullable [] read(String path) throws IOException;

  static ModuleFiles of(Map<String, byte[]> files) {
    return files::get;
  }
}
