package dev.cortado.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cortado.compiler.CompileListener;
import dev.cortado.compiler.CompilerSettings;
import dev.cortado.compiler.ModuleCompiler;
import dev.cortado.compiler.Optimization;
import dev.cortado.compiler.guide.Guide;
import dev.cortado.compiler.guide.ProfileGuide;
import dev.cortado.compiler.ir.Routine;
import dev.cortado.compiler.wasm.DecodedModule;
import dev.cortado.compiler.wasm.Digests;
import dev.cortado.profile.Profile;
import dev.cortado.wasi.Launcher;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The one place that calls the compiler, so that a cached module loads none of it. */
final class Compilation {
  private Compilation() {}

  /**
   * Compiles to a typed class of the given name, or for null to a class named after the content.
   */
  static SortedMap<String, byte[]> run(Request request, @Nullable String className)
      throws IOException {
    DecodedModule module = DecodedModule.decode(request.module());
    CompileObserver observer =
        Objects.requireNonNullElse(request.options().observer(), new CompileObserver() {});
    Guide guide = guide(module, request);
    if (!request.profiles().isEmpty()) {
      observer.profileMatched(guide.matchedWeight());
    }
    CompileListener listener =
        new CompileListener() {
          @Override
          public void progress(double done) {
            observer.progress(done);
          }

          @Override
          public void explain(Routine routine, String decision) {
            observer.decision(routine.name(), decision);
          }
        };
    // Stack traces tell modules apart by their classes' names alone.
    String mainClass = className != null ? className : "wasm.M" + digest(request);
    Set<Optimization> disabled = Optimization.listedIn(System.getProperty("cortado.disable", ""));
    return run(
        module,
        new CompilerSettings(
            mainClass,
            request.name(),
            className != null,
            request.options().instrument(),
            guide,
            CompilerSettings.DEFAULT_BUDGET,
            disabled,
            false,
            listener));
  }

  static SortedMap<String, byte[]> run(DecodedModule module, CompilerSettings settings) {
    SortedMap<String, byte[]> files = ModuleCompiler.compile(module, settings);
    files.put(Launcher.MODULE_RESOURCE, settings.mainClass().getBytes(UTF_8));
    return files;
  }

  private static Guide guide(DecodedModule module, Request request) throws IOException {
    if (request.profiles().isEmpty()) {
      return Guide.NONE;
    }
    ProfileGuide guide = new ProfileGuide(module);
    for (int i = 0; i < request.profiles().size(); i++) {
      String file = request.options().profiles().get(i).toString();
      try {
        guide.add(Profile.read(file, new ByteArrayInputStream(request.profiles().get(i))));
      } catch (IllegalArgumentException unfit) {
        throw new FileSystemException(file, null, unfit.getMessage());
      }
    }
    return guide;
  }

  static String digest(Request request) {
    ByteArrayOutputStream digests = new ByteArrayOutputStream();
    request.parts().forEach(part -> digests.writeBytes(Digests.sha256(part)));
    return HexFormat.of().formatHex(Digests.sha256(digests.toByteArray()), 0, 8);
  }
}
