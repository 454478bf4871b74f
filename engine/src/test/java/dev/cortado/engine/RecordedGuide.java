package dev.cortado.engine;

import dev.cortado.compiler.guide.Guide;
import dev.cortado.compiler.guide.ProfileGuide;
import dev.cortado.compiler.wasm.DecodedModule;
import dev.cortado.profile.Profile;
import dev.cortado.runtime.WasmModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads back what an instrumented module has counted, by way of a profile file. */
final class RecordedGuide {
  private RecordedGuide() {}

  /** Returns {@link Guide#NONE} if no code ran. */
  static Guide of(DecodedModule module, WasmModule instrumented, Path scratch) throws IOException {
    Path file = Files.createTempFile(scratch, "run", ".pprof");
    instrumented.writeProfile(file);
    Profile profile = Profile.read(file);
    Files.delete(file);
    if (profile.samples().isEmpty()) {
      return Guide.NONE;
    }
    ProfileGuide guide = new ProfileGuide(module);
    guide.add(profile);
    return guide;
  }
}
