package dev.cortado.profile;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sums profiles. Samples with the same stack and labels become one; any others stay apart. */
public final class ProfileMerger {
  private record Key(IntList stack, List<Profile.Label> labels) {}

  private final Set<Profile.Mapping> mappings = new LinkedHashSet<>();
  private final Set<Profile.Symbol> functions = new LinkedHashSet<>();
  private final Set<String> comments = new LinkedHashSet<>();
  private final Map<Profile.Location, Integer> locations = new LinkedHashMap<>();
  private final Map<Key, Profile.Sample> samples = new LinkedHashMap<>();
  private Profile.@Nullable Header first;
  private long timeNanos;
  private long durationNanos;
  private long period;
  private String docUrl = "";

  /**
   * Adds a profile.
   *
   * @throws IllegalArgumentException if its sample types are not those of the first
   */
  public ProfileMerger add(Profile profile) {
    Profile.Header header = profile.header();
    first = first == null ? header : first;
    if (!header.sampleTypes().equals(first.sampleTypes())) {
      throw new IllegalArgumentException(
          "its sample types "
              + header.sampleTypes()
              + " are not the first profile's "
              + first.sampleTypes());
    }
    timeNanos =
        timeNanos == 0 || header.timeNanos() == 0
            ? timeNanos | header.timeNanos()
            : Math.min(timeNanos, header.timeNanos());
    durationNanos += header.durationNanos();
    period = Math.max(period, header.period());
    docUrl = docUrl.isEmpty() ? header.docUrl() : docUrl;
    mappings.addAll(header.mappings());
    comments.addAll(header.comments());
    functions.addAll(profile.functions());
    int[] renumbered =
        profile.locations().stream()
            .mapToInt(location -> locations.computeIfAbsent(location, unused -> locations.size()))
            .toArray();
    for (Profile.Sample sample : profile.samples()) {
      int[] stack = Arrays.stream(sample.locations()).map(index -> renumbered[index]).toArray();
      long[] sum =
          samples
              .computeIfAbsent(
                  new Key(IntArrayList.wrap(stack), sample.labels()),
                  unused ->
                      new Profile.Sample(stack, new long[sample.values().length], sample.labels()))
              .values();
      Arrays.setAll(sum, i -> sum[i] + sample.values()[i]);
    }
    return this;
  }

  /** The sum of at least one profile. */
  public Profile result() {
    Profile.Header like = requireNonNull(first, "no profile was added");
    Profile.Header header =
        new Profile.Header(
            like.sampleTypes(),
            like.defaultSampleType(),
            List.copyOf(mappings),
            List.copyOf(comments),
            like.dropFrames(),
            like.keepFrames(),
            timeNanos,
            durationNanos,
            like.periodType(),
            period,
            docUrl);
    return new Profile(
        header,
        List.copyOf(samples.values()),
        List.copyOf(locations.keySet()),
        List.copyOf(functions));
  }
}
