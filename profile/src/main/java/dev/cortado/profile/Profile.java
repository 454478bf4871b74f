package dev.cortado.profile;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pprof profile, with its ids and string indices resolved.
 *
 * @param functions all that the file lists, whether or not a sample mentions them
 */
public record Profile(
    Header header, List<Sample> samples, List<Location> locations, List<Symbol> functions) {
  /**
   * What a profile says of itself.
   *
   * @param dropFrames a regular expression for frames to cut with their callees, or empty
   * @param keepFrames one for frames to keep nevertheless, or empty
   * @param docUrl where this kind of profile is explained, or empty
   */
  public record Header(
      List<SampleType> sampleTypes,
      String defaultSampleType,
      List<Mapping> mappings,
      List<String> comments,
      String dropFrames,
      String keepFrames,
      long timeNanos,
      long durationNanos,
      SampleType periodType,
      long period,
      String docUrl) {}

  /** What one of each sample's values measures. */
  public record SampleType(String type, String unit) {
    @Override
    public String toString() {
      return type + "/" + unit;
    }
  }

  /** A stack as indices into {@link #locations}, leaf first, with a value for each sample type. */
  public record Sample(int[] locations, long[] values, List<Label> labels) {}

  /** A sample's label, which is a text if that is not empty, and otherwise a number. */
  public record Label(String key, String text, long number, String unit) {}

  /** A binary in memory. Its flags are the four {@code has_} fields, from the lowest bit up. */
  public record Mapping(
      long start, long limit, long offset, String file, String buildId, int flags) {}

  /** An address and its frames, the innermost inlined one first. */
  public record Location(
      @Nullable Mapping mapping, long address, List<Line> lines, boolean isFolded) {}

  /** A frame. */
  public record Line(Symbol function, long line, long column) {}

  /** A function. */
  public record Symbol(String name, String systemName, String file, long startLine) {}

  /**
   * Reads a file, gzipped or not. A fault is an {@link IOException} that names the file and the
   * cause.
   */
  public static Profile read(Path file) throws IOException {
    return PprofReader.read(file.toString(), Inflated.bytes(file));
  }

  /** Reads a stream, whose name is for messages. */
  public static Profile read(String name, InputStream in) throws IOException {
    return PprofReader.read(name, Inflated.bytes(name, in));
  }

  /** Writes the profile, gzipped. */
  public void write(OutputStream out) throws IOException {
    new PprofWriter().write(this, out);
  }

  /**
   * The index of the sample type of that name, or for null of the one that pprof shows by default.
   */
  public int sampleIndex(@Nullable String type) {
    List<String> names = new ArrayList<>();
    for (SampleType each : header.sampleTypes()) {
      names.add(each.type());
    }
    int index = names.indexOf(type == null ? header.defaultSampleType() : type);
    if (names.isEmpty() || (index < 0 && type != null)) {
      throw new IllegalArgumentException(
          type == null
              ? "the profile is empty"
              : "no sample type '" + type + "'; there are " + names);
    }
    return index < 0 ? names.size() - 1 : index;
  }
}
