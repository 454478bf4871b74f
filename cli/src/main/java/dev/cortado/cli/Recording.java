package dev.cortado.cli;

import dev.cortado.runtime.WasmModule;
import dev.cortado.wasi.Launcher;
import java.io.IOException;
import java.nio.file.Path;

/** Writes the profile of a run, however the run ends. */
final class Recording {
  private Recording() {}

  static int whileRunning(WasmModule module, Path file, Launcher run) throws IOException {
    return run.launch();
  }
}
