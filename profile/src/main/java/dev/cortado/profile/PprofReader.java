package dev.cortado.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Reads {@code profile.proto}. Its fields come in any order and refer to each other, so one pass
 * finds where the messages are, and each kind is then read after those that it refers to.
 */
final class PprofReader {
  private static final int VARINT = 0;
  private static final int DELIMITED = 2;
  private static final int FIELDS = 16;

  private final byte[] bytes;

  /** For each field of the profile, the start and length of each of its occurrences in turn. */
  private final IntArrayList[] spans = new IntArrayList[FIELDS];

  private final long[] numbers = new long[FIELDS];
  private final LongArrayList commentIndices = new LongArrayList();
  private final List<String> strings = new ArrayList<>();
  private final Long2ObjectOpenHashMap<Profile.Mapping> mappings = new Long2ObjectOpenHashMap<>();
  private final Long2ObjectOpenHashMap<Profile.Symbol> functions = new Long2ObjectOpenHashMap<>();
  private final Long2IntOpenHashMap locationIndices = new Long2IntOpenHashMap();
  private final LongArrayList ids = new LongArrayList();
  private final LongArrayList values = new LongArrayList();
  private int position;

  private interface Parser<T> {
    T parse(CodedInputStream in) throws IOException;
  }

  private interface OtherField {
    boolean read(int field) throws IOException;
  }

  private PprofReader(byte[] bytes) {
    this.bytes = bytes;
    Arrays.setAll(spans, unused -> new IntArrayList());
    locationIndices.defaultReturnValue(-1);
  }

  static Profile read(String name, InputStream in) throws IOException {
    PprofReader reader = new PprofReader(Inflated.bytes(name, in));
    try {
      return reader.read();
    } catch (InvalidProtocolBufferException e) {
      String message = String.valueOf(e.getMessage());
      String cause =
          message.contains("ended unexpectedly")
              ? "it is truncated, or a length is wrong"
              : message;
      throw new FileSystemException(
          name, null, "not a valid pprof profile, at byte " + reader.position + ": " + cause);
    }
  }

  private Profile read() throws IOException {
    findMessages();
    for (int i = 0; i < spans[6].size(); i += 2) {
      strings.add(new String(bytes, spans[6].getInt(i), spans[6].getInt(i + 1), UTF_8));
    }
    require(
        bytes.length == 0 || (!strings.isEmpty() && strings.get(0).isEmpty()),
        "the string table is missing or does not start with \"\"");
    List<Profile.SampleType> types = each(1, this::sampleType);
    List<Profile.SampleType> periodTypes = each(11, this::sampleType);
    List<String> comments = new ArrayList<>();
    for (long index : commentIndices) {
      comments.add(string(index));
    }
    Profile.Header header =
        new Profile.Header(
            types,
            string(numbers[14]),
            each(3, this::mapping),
            comments,
            string(numbers[7]),
            string(numbers[8]),
            numbers[9],
            numbers[10],
            periodTypes.isEmpty() ? new Profile.SampleType("", "") : periodTypes.get(0),
            numbers[12]);
    List<Profile.Symbol> symbols = each(5, this::function);
    List<Profile.Location> locations = each(4, this::location);
    return new Profile(header, each(2, in -> sample(in, types.size())), locations, symbols);
  }

  private void findMessages() throws IOException {
    CodedInputStream in = CodedInputStream.newInstance(bytes);
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      int field = tag >>> 3;
      if (field == 13) {
        repeated(in, commentIndices);
      } else if (field < FIELDS && (tag & 7) == VARINT) {
        numbers[field] = in.readInt64();
      } else if (field < FIELDS && (tag & 7) == DELIMITED) {
        int length = in.readRawVarint32();
        spans[field].addAll(IntList.of(in.getTotalBytesRead(), length));
        in.skipRawBytes(length);
      } else {
        require(in.skipField(tag), "a stray end of group");
      }
      position = in.getTotalBytesRead();
    }
  }

  private <T> List<T> each(int field, Parser<T> parser) throws IOException {
    List<T> parsed = new ArrayList<>(spans[field].size() / 2);
    for (int i = 0; i < spans[field].size(); i += 2) {
      position = spans[field].getInt(i);
      parsed.add(
          parser.parse(CodedInputStream.newInstance(bytes, position, spans[field].getInt(i + 1))));
    }
    return parsed;
  }

  /**
   * Reads a message, and returns its plain numbers by field. {@code other} may take any field
   * first.
   */
  private static long[] fields(CodedInputStream in, int count, OtherField other)
      throws IOException {
    long[] found = new long[count];
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (other.read(tag >>> 3)) {
        continue;
      }
      if (tag >>> 3 < count && (tag & 7) == VARINT) {
        found[tag >>> 3] = in.readInt64();
      } else {
        require(in.skipField(tag), "a stray end of group");
      }
    }
    return found;
  }

  private static long[] nested(CodedInputStream in, int count) throws IOException {
    require((in.getLastTag() & 7) == DELIMITED, "a field has the wrong wire type");
    int outer = in.pushLimit(in.readRawVarint32());
    long[] found = fields(in, count, field -> false);
    in.popLimit(outer);
    return found;
  }

  /** Numbers come packed or one by one. */
  private static boolean repeated(CodedInputStream in, LongArrayList target) throws IOException {
    if ((in.getLastTag() & 7) != DELIMITED) {
      return target.add(in.readInt64());
    }
    int outer = in.pushLimit(in.readRawVarint32());
    while (!in.isAtEnd()) {
      target.add(in.readInt64());
    }
    in.popLimit(outer);
    return true;
  }

  private Profile.SampleType sampleType(CodedInputStream in) throws IOException {
    long[] field = fields(in, 3, unused -> false);
    return new Profile.SampleType(string(field[1]), string(field[2]));
  }

  private Profile.Mapping mapping(CodedInputStream in) throws IOException {
    long[] field = fields(in, 11, unused -> false);
    int flags = IntStream.range(0, 4).map(bit -> field[7 + bit] != 0 ? 1 << bit : 0).sum();
    Profile.Mapping mapping =
        new Profile.Mapping(
            field[2], field[3], field[4], string(field[5]), string(field[6]), flags);
    require(
        field[1] != 0 && mappings.put(field[1], mapping) == null,
        "a mapping's id is zero or not unique");
    return mapping;
  }

  private Profile.Symbol function(CodedInputStream in) throws IOException {
    long[] field = fields(in, 6, unused -> false);
    Profile.Symbol function =
        new Profile.Symbol(string(field[2]), string(field[3]), string(field[4]), field[5]);
    require(
        field[1] != 0 && functions.put(field[1], function) == null,
        "a function's id is zero or not unique");
    return function;
  }

  private Profile.Location location(CodedInputStream in) throws IOException {
    List<Profile.Line> lines = new ArrayList<>(1);
    long[] field = fields(in, 6, number -> number == 4 && lines.add(line(nested(in, 4))));
    require(
        field[1] != 0 && locationIndices.put(field[1], locationIndices.size()) < 0,
        "a location's id is zero or not unique");
    return new Profile.Location(mappings.get(field[2]), field[3], lines, field[5] != 0);
  }

  private Profile.Line line(long[] field) throws IOException {
    require(functions.containsKey(field[1]), "a location refers to a function that does not exist");
    return new Profile.Line(functions.get(field[1]), field[2], field[3]);
  }

  private Profile.Sample sample(CodedInputStream in, int typeCount) throws IOException {
    ids.clear();
    values.clear();
    List<Profile.Label> labels = new ArrayList<>(0);
    fields(
        in,
        0,
        field ->
            field == 1
                ? repeated(in, ids)
                : field == 2
                    ? repeated(in, values)
                    : field == 3 && labels.add(label(nested(in, 5))));
    require(values.size() == typeCount, "a sample does not have one value for each sample type");
    int[] stack = new int[ids.size()];
    for (int i = 0; i < stack.length; i++) {
      stack[i] = locationIndices.get(ids.getLong(i));
      require(stack[i] >= 0, "a sample refers to a location that does not exist");
    }
    return new Profile.Sample(stack, values.toLongArray(), labels.isEmpty() ? List.of() : labels);
  }

  private Profile.Label label(long[] field) throws IOException {
    return new Profile.Label(string(field[1]), string(field[2]), field[3], string(field[4]));
  }

  private String string(long index) throws IOException {
    require(
        index == 0 || (index > 0 && index < strings.size()), "an index is beyond the string table");
    return index == 0 ? "" : strings.get((int) index);
  }

  private static void require(boolean condition, String cause)
      throws InvalidProtocolBufferException {
    if (!condition) {
      throw new InvalidProtocolBufferException(cause);
    }
  }
}
