package dev.cortado.profile.order;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cortado.profile.Inflated;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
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
    if (Files.isDirectory(file)) {
      throw new FileSystemException(file.toString(), null, "is a directory");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return read(file.toString(), in);
    }
  }

  /** Reads a stream, whose name is for messages. */
  public static TemporalProfile read(String name, InputStream in) throws IOException {
    byte[] bytes = Inflated.bytes(name, in);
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
          magic.contains("lprofi")
              ? IndexedTraces.read(bytes)
              : TextTraces.read(new String(bytes, UTF_8));
      if (profile.traces.isEmpty()) {
        throw new IllegalArgumentException(
            "the profile has no traces; build with -fprofile-generate -mllvm -pgo-temporal-instrumentation");
      }
      return profile;
    } catch (IllegalArgumentException fault) {
      throw new FileSystemException(name, null, fault.getMessage());
    }
  }

  /** Collects traces, numbering the functions as they come. */
  static final class Builder {
    private final Object2IntOpenHashMap<String> ids = new Object2IntOpenHashMap<>();
    private final List<String> names = new ArrayList<>();
    private final List<Trace> traces = new ArrayList<>();
    private final IntArrayList current = new IntArrayList();
    private final BitSet inCurrent = new BitSet();

    void addCall(String name) {
      int id = ids.getOrDefault(name, names.size());
      if (id == names.size()) {
        ids.put(name, id);
        names.add(name);
      }
      if (!inCurrent.get(id)) {
        inCurrent.set(id);
        current.add(id);
      }
    }

    void endTrace(long weight) {
      traces.add(new Trace(current.toIntArray(), weight));
      current.forEach(inCurrent::clear);
      current.clear();
    }

    TemporalProfile build() {
      return new TemporalProfile(names, traces);
    }
  }
}
