package dev.cortado.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cortado.profile.ProtoInput.Numbers;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads {@code profile.proto}. Its fields come in any order and refer to each other, so one pass
 * finds where the messages are, and each kind is then read after those that it refers to.
 */
final class PprofReader {
  private static final int SAMPLE_TYPE = 1;
  private static final int SAMPLE = 2;
  private static final int MAPPING = 3;
  private static final int LOCATION = 4;
  private static final int FUNCTION = 5;
  private static final int STRING = 6;
  private static final int DROP_FRAMES = 7;
  private static final int KEEP_FRAMES = 8;
  private static final int TIME = 9;
  private static final int DURATION = 10;
  private static final int PERIOD_TYPE = 11;
  private static final int PERIOD = 12;
  private static final int COMMENT = 13;
  private static final int DEFAULT_TYPE = 14;
  private static final int DOC_URL = 15;

  /** Numbers ids in the order of their coming. Most writers count from 1, which needs no table. */
  private static final class Ids {
    private final Map<Long, Integer> irregular = new HashMap<>();
    private int counted;

    /** Returns false for an id that is zero or was added before. */
    boolean add(long id) {
      if (id == counted + 1 && irregular.isEmpty()) {
        counted++;
        return true;
      }
      return (id < 0 || id > counted) && irregular.put(id, counted + irregular.size()) == null;
    }

    /** Returns -1 for an unknown id. */
    int indexOf(long id) {
      return id > 0 && id <= counted ? (int) id - 1 : irregular.getOrDefault(id, -1);
    }
  }

  private final byte[] bytes;
  private final ProtoInput in;

  /** For each repeated field of the profile, its numbers or the spans of its messages. */
  private final Numbers[] repeated = new Numbers[DOC_URL + 1];

  private final long[] numbers = new long[DOC_URL + 1];
  private final List<String> strings = new ArrayList<>();
  private final List<Profile.SampleType> sampleTypes = new ArrayList<>();
  private final List<Profile.Mapping> mappings = new ArrayList<>();
  private final List<Profile.Symbol> functions = new ArrayList<>();
  private final List<Profile.Location> locations = new ArrayList<>();
  private final List<Profile.Sample> samples = new ArrayList<>();
  private final Ids mappingIds = new Ids();
  private final Ids functionIds = new Ids();
  private final Ids locationIds = new Ids();
  private Profile.SampleType periodType = new Profile.SampleType("", "");

  // Scratch space for the message at hand.
  private final long[] functionFields = new long[6];
  private final long[] lineFields = new long[4];
  private final long[] labelFields = new long[5];
  private final Numbers stackIds = new Numbers();
  private final Numbers values = new Numbers();
  private final List<Profile.Line> lines = new ArrayList<>();
  private final List<Profile.Label> labels = new ArrayList<>();

  private PprofReader(byte[] bytes) {
    this.bytes = bytes;
    in = new ProtoInput(bytes);
    for (int field = 0; field < repeated.length; field++) {
      repeated[field] = new Numbers();
    }
  }

  static Profile read(String name, byte[] bytes) throws IOException {
    try {
      return new PprofReader(bytes).read();
    } catch (IllegalArgumentException fault) {
      throw new FileSystemException(name, null, "not a valid pprof profile, " + fault.getMessage());
    }
  }

  private Profile read() {
    for (int field = in.nextField(); field != 0; field = in.nextField()) {
      note(field);
    }
    in.require(
        bytes.length == 0 || (!strings.isEmpty() && strings.get(0).isEmpty()),
        "the string table is missing or does not start with \"\"");
    for (int field : new int[] {SAMPLE_TYPE, PERIOD_TYPE, MAPPING, FUNCTION, LOCATION, SAMPLE}) {
      for (int i = 0; i < repeated[field].size; i++) {
        in.enterSpan(repeated[field].values[i]);
        readMessage(field);
      }
    }
    return new Profile(header(), samples, locations, functions);
  }

  private void note(int field) {
    switch (field) {
      case SAMPLE_TYPE, SAMPLE, MAPPING, LOCATION, FUNCTION, PERIOD_TYPE ->
          repeated[field].add(in.span());
      case STRING -> {
        long span = in.span();
        strings.add(new String(bytes, (int) (span >>> 32), (int) span, UTF_8));
      }
      case COMMENT -> in.addNumbersTo(repeated[field]);
      case TIME -> {
        in.require(numbers[TIME] == 0, "it is several profiles end to end; merge them instead");
        numbers[TIME] = in.number();
      }
      case DROP_FRAMES, KEEP_FRAMES, DURATION, PERIOD, DEFAULT_TYPE, DOC_URL ->
          numbers[field] = in.number();
      default -> in.skip();
    }
  }

  private void readMessage(int field) {
    switch (field) {
      case SAMPLE_TYPE -> sampleTypes.add(sampleType());
      case PERIOD_TYPE -> periodType = sampleType();
      case MAPPING -> mappings.add(mapping());
      case FUNCTION -> functions.add(function());
      case LOCATION -> locations.add(location());
      default -> samples.add(sample());
    }
  }

  private Profile.Header header() {
    List<String> comments = new ArrayList<>();
    for (int i = 0; i < repeated[COMMENT].size; i++) {
      comments.add(string(repeated[COMMENT].values[i]));
    }
    return new Profile.Header(
        sampleTypes,
        string(numbers[DEFAULT_TYPE]),
        mappings,
        comments,
        string(numbers[DROP_FRAMES]),
        string(numbers[KEEP_FRAMES]),
        numbers[TIME],
        numbers[DURATION],
        periodType,
        numbers[PERIOD],
        string(numbers[DOC_URL]));
  }

  private Profile.SampleType sampleType() {
    long[] field = new long[3];
    in.readNumbers(field);
    return new Profile.SampleType(string(field[1]), string(field[2]));
  }

  private Profile.Mapping mapping() {
    long[] field = new long[11];
    in.readNumbers(field);
    in.require(mappingIds.add(field[1]), "a mapping's id is zero or not unique");
    int flags = 0;
    for (int bit = 0; bit < 4; bit++) {
      flags |= field[7 + bit] != 0 ? 1 << bit : 0;
    }
    return new Profile.Mapping(
        field[2], field[3], field[4], string(field[5]), string(field[6]), flags);
  }

  private Profile.Symbol function() {
    long[] field = functionFields;
    in.readNumbers(field);
    in.require(functionIds.add(field[1]), "a function's id is zero or not unique");
    return new Profile.Symbol(string(field[2]), string(field[3]), string(field[4]), field[5]);
  }

  private Profile.Location location() {
    long id = 0;
    int mapping = -1;
    long address = 0;
    boolean isFolded = false;
    lines.clear();
    for (int field = in.nextField(); field != 0; field = in.nextField()) {
      switch (field) {
        case 1 -> id = in.number();
        case 2 -> mapping = mappingIds.indexOf(in.number());
        case 3 -> address = in.number();
        case 4 -> lines.add(line());
        case 5 -> isFolded = in.number() != 0;
        default -> in.skip();
      }
    }
    in.require(locationIds.add(id), "a location's id is zero or not unique");
    return new Profile.Location(
        mapping < 0 ? null : mappings.get(mapping),
        address,
        lines.size() == 1 ? List.of(lines.get(0)) : List.copyOf(lines),
        isFolded);
  }

  private Profile.Line line() {
    long[] field = nested(lineFields);
    int function = functionIds.indexOf(field[1]);
    in.require(function >= 0, "a location refers to a function that does not exist");
    return new Profile.Line(functions.get(function), field[2], field[3]);
  }

  private Profile.Sample sample() {
    stackIds.size = 0;
    values.size = 0;
    labels.clear();
    for (int field = in.nextField(); field != 0; field = in.nextField()) {
      switch (field) {
        case 1, 2 -> in.addNumbersTo(field == 1 ? stackIds : values);
        case 3 -> labels.add(label());
        default -> in.skip();
      }
    }
    in.require(
        values.size == sampleTypes.size(), "a sample does not have one value for each sample type");
    return new Profile.Sample(
        stack(),
        Arrays.copyOf(values.values, values.size),
        labels.isEmpty() ? List.of() : List.copyOf(labels));
  }

  private int[] stack() {
    int[] stack = new int[stackIds.size];
    for (int i = 0; i < stack.length; i++) {
      stack[i] = locationIds.indexOf(stackIds.values[i]);
      in.require(stack[i] >= 0, "a sample refers to a location that does not exist");
    }
    return stack;
  }

  private Profile.Label label() {
    long[] field = nested(labelFields);
    return new Profile.Label(string(field[1]), string(field[2]), field[3], string(field[4]));
  }

  private long[] nested(long[] byField) {
    int outer = in.enter();
    in.readNumbers(byField);
    in.leave(outer);
    return byField;
  }

  private String string(long index) {
    in.require(
        index == 0 || (index > 0 && index < strings.size()), "an index is beyond the string table");
    return index == 0 ? "" : strings.get((int) index);
  }
}
