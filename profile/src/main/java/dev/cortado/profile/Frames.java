package dev.cortado.profile;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers a profile's functions by name, and expands each location to them. */
final class Frames {
  final Profile profile;
  final List<String> names = new ArrayList<>();

  /** The functions at each location, innermost first. */
  final int[][] byLocation;

  /** The functions that the profile wants cut from stacks, with their callees. */
  final BitSet dropped = new BitSet();

  private final Object2IntOpenHashMap<String> ids = new Object2IntOpenHashMap<>();

  Frames(Profile profile) {
    this.profile = profile;
    byLocation = new int[profile.locations().size()][];
    for (int i = 0; i < byLocation.length; i++) {
      Profile.Location location = profile.locations().get(i);
      List<Profile.Line> lines = location.lines();
      byLocation[i] = new int[Math.max(1, lines.size())];
      for (int frame = 0; frame < byLocation[i].length; frame++) {
        String name = lines.isEmpty() ? "" : lines.get(frame).function().name();
        byLocation[i][frame] = idOf(name.isEmpty() ? nameless(location.mapping()) : name);
      }
    }
    if (!profile.header().dropFrames().isEmpty()) {
      findDropped(pattern(profile.header().dropFrames()), pattern(profile.header().keepFrames()));
    }
  }

  private int idOf(String name) {
    int id = ids.getOrDefault(name, names.size());
    if (id == names.size()) {
      ids.put(name, id);
      names.add(name);
    }
    return id;
  }

  private static String nameless(Profile.@Nullable Mapping mapping) {
    return mapping == null || mapping.file().isEmpty()
        ? "<unknown>"
        : "[" + baseName(mapping.file()) + "]";
  }

  static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** RE2 is pprof's dialect, and takes linear time whatever a file holds. */
  private static Pattern pattern(String expression) {
    try {
      return Pattern.compile(expression);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "the profile's drop_frames or keep_frames is invalid: " + e.getDescription(), e);
    }
  }

  private void findDropped(Pattern drop, Pattern keep) {
    for (int id = 0; id < names.size(); id++) {
      // As pprof does, match a name without its parameter list.
      String name =
          names
              .get(id)
              .replaceFirst("^\\.", "")
              .replaceFirst("(?s)(?<!operator)\\((?!anonymous namespace\\)).*", "");
      dropped.set(id, drop.matches(name) && !keep.matches(name));
    }
  }
}
