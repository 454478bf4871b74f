package dev.cortado.profile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers a profile's functions by name, and expands each location to them. */
final class Frames {
  final Profile profile;
  final List<String> names = new ArrayList<>();

  /** The functions at each location, innermost first. */
  final int[][] byLocation;

  private final @Nullable FramePruner pruner;

  Frames(Profile profile) {
    this.profile = profile;
    byLocation = new int[profile.locations().size()][];
    Map<String, Integer> ids = new HashMap<>(2 * profile.functions().size());
    for (int i = 0; i < byLocation.length; i++) {
      byLocation[i] = functionsAt(profile.locations().get(i), ids);
    }
    pruner = profile.header().dropFrames().isEmpty() ? null : new FramePruner(profile, byLocation);
  }

  /** A sample's locations, leaf first, without those that the profile wants cut. */
  int[] stack(Profile.Sample sample) {
    return pruner == null ? sample.locations() : pruner.pruned(sample.locations());
  }

  private int[] functionsAt(Profile.Location location, Map<String, Integer> ids) {
    List<Profile.Line> lines = location.lines();
    int[] functions = new int[Math.max(1, lines.size())];
    for (int frame = 0; frame < functions.length; frame++) {
      String name = lines.isEmpty() ? "" : lines.get(frame).function().name();
      name = name.isEmpty() ? nameless(location.mapping()) : name;
      Integer known = ids.putIfAbsent(name, names.size());
      functions[frame] = known == null ? names.size() : known;
      if (known == null) {
        names.add(name);
      }
    }
    return functions;
  }

  private static String nameless(Profile.@Nullable Mapping mapping) {
    return mapping == null || mapping.file().isEmpty()
        ? "<unknown>"
        : "[" + baseName(mapping.file()) + "]";
  }

  static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
