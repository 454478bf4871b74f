package dev.cortado.profile.order;

import dev.cortado.profile.Inflated;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * The start-up traces of an LLVM profile.
 *
 * @param names each function's name, as {@code file;name} if it is static
 */
public record TemporalProfile(List<String> names, List<Trace> traces) {
  /** One run's functions, as indices into the names and in order of first call. */
  public record Trace(int[] functions, long weight) {}

  /**
   * Reads a text or indexed profile, gzipped or not. A fault names the file and the line or byte.
   */
  public static TemporalProfile read(Path file) throws IOException {
    return parse(file.toString(), Inflated.bytes(file));
  }

  /** Reads a stream, whose name is for messages. */
  public static TemporalProfile read(String name, InputStream in) throws IOException {
    return parse(name, Inflated.bytes(name, in));
  }

  private static TemporalProfile parse(String name, byte[] bytes) throws IOException {
    String magic =
        new String(bytes, 0, Math.min(8, bytes.length), StandardCharsets.ISO_8859_1)
            .toLowerCase(Locale.ROOT);
    try {
      if (magic.contains("rforpl") || magic.contains("lprofr")) {
        throw new IllegalArgumentException(
            "this is a raw profile; merge it first, with 'llvm-profdata merge "
                + name
                + " -o merged.profdata'");
      }
      TemporalProfile profile =
          magic.contains("lprofi") ? IndexedTraces.read(bytes) : TextTraces.read(bytes);
      if (profile.traces.isEmpty()) {
        throw new IllegalArgumentException(
            "the profile has no traces; build with -fprofile-generate -mllvm -pgo-temporal-instrumentation");
      }
      return profile;
    } catch (IllegalArgumentException fault) {
      throw new FileSystemException(name, null, fault.getMessage());
    }
  }
}
