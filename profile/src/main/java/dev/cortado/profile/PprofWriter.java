package dev.cortado.profile;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/** Writes {@code profile.proto}. */
final class PprofWriter {
  private final Map<String, Integer> strings = new LinkedHashMap<>(Map.of("", 0));
  private final Map<Profile.Mapping, Integer> mappingIds = new HashMap<>();
  private final Map<Profile.Symbol, Integer> functionIds = new HashMap<>();

  private interface Body {
    void writeTo(CodedOutputStream out) throws IOException;
  }

  void write(Profile profile, OutputStream target) throws IOException {
    GZIPOutputStream zipped = new GZIPOutputStream(target, 1 << 16);
    CodedOutputStream out = CodedOutputStream.newInstance(zipped);
    writeHeader(profile.header(), out);
    for (Profile.Symbol function : profile.functions()) {
      if (functionIds.putIfAbsent(function, functionIds.size() + 1) == null) {
        numbers(
            out,
            5,
            functionIds.size(),
            string(function.name()),
            string(function.systemName()),
            string(function.file()),
            function.startLine());
      }
    }
    for (int i = 0; i < profile.locations().size(); i++) {
      writeLocation(out, i + 1, profile.locations().get(i));
    }
    for (Profile.Sample sample : profile.samples()) {
      message(
          out,
          2,
          body -> {
            packed(
                body,
                1,
                Arrays.stream(sample.locations()).mapToLong(index -> index + 1L).toArray());
            packed(body, 2, sample.values());
            for (Profile.Label label : sample.labels()) {
              numbers(
                  body,
                  3,
                  string(label.key()),
                  string(label.text()),
                  label.number(),
                  string(label.unit()));
            }
          });
    }
    for (String string : strings.keySet()) {
      out.writeString(6, string);
    }
    out.flush();
    zipped.finish();
  }

  private void writeHeader(Profile.Header header, CodedOutputStream out) throws IOException {
    for (Profile.SampleType type : header.sampleTypes()) {
      numbers(out, 1, string(type.type()), string(type.unit()));
    }
    for (Profile.Mapping mapping : header.mappings()) {
      int flags = mapping.flags();
      if (mappingIds.putIfAbsent(mapping, mappingIds.size() + 1) == null) {
        numbers(
            out,
            3,
            mappingIds.size(),
            mapping.start(),
            mapping.limit(),
            mapping.offset(),
            string(mapping.file()),
            string(mapping.buildId()),
            flags & 1,
            flags >> 1 & 1,
            flags >> 2 & 1,
            flags >> 3 & 1);
      }
    }
    out.writeInt64(7, string(header.dropFrames()));
    out.writeInt64(8, string(header.keepFrames()));
    out.writeInt64(9, header.timeNanos());
    out.writeInt64(10, header.durationNanos());
    numbers(out, 11, string(header.periodType().type()), string(header.periodType().unit()));
    out.writeInt64(12, header.period());
    packed(out, 13, header.comments().stream().mapToLong(this::string).toArray());
    out.writeInt64(14, string(header.defaultSampleType()));
    out.writeInt64(15, string(header.docUrl()));
  }

  private void writeLocation(CodedOutputStream out, int id, Profile.Location location)
      throws IOException {
    message(
        out,
        4,
        body -> {
          fields(
              body,
              id,
              mappingIds.getOrDefault(location.mapping(), 0),
              location.address(),
              0,
              location.isFolded() ? 1 : 0);
          for (Profile.Line line : location.lines()) {
            numbers(
                body,
                4,
                requireNonNull(functionIds.get(line.function())),
                line.line(),
                line.column());
          }
        });
  }

  private int string(String text) {
    return strings.computeIfAbsent(text, unused -> strings.size());
  }

  /** A message whose fields, from 1 up, are all numbers. */
  private static void numbers(CodedOutputStream out, int field, long... values) throws IOException {
    message(out, field, body -> fields(body, values));
  }

  private static void fields(CodedOutputStream out, long... values) throws IOException {
    for (int i = 0; i < values.length; i++) {
      if (values[i] != 0) {
        out.writeInt64(i + 1, values[i]);
      }
    }
  }

  private static void packed(CodedOutputStream out, int field, long[] values) throws IOException {
    message(
        out,
        field,
        body -> {
          for (long value : values) {
            body.writeInt64NoTag(value);
          }
        });
  }

  private static void message(CodedOutputStream out, int field, Body body) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    CodedOutputStream nested = CodedOutputStream.newInstance(bytes, 64);
    body.writeTo(nested);
    nested.flush();
    out.writeByteArray(field, bytes.toByteArray());
  }
}
