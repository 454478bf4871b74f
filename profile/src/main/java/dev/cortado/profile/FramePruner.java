package dev.cortado.profile;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Cuts the frames that a profile's {@code drop_frames} names, with their callees, as pprof does.
 */
final class FramePruner {
  private final Pattern drop;
  private final Pattern keep;
  private final Map<String, Boolean> verdicts = new HashMap<>();

  /** The locations at which a stack ends, and those of them that go as well. */
  private final BitSet ends = new BitSet();

  private final BitSet removed = new BitSet();

  /** Also takes the dropped inlined functions out of {@code byLocation}. */
  FramePruner(Profile profile, int[][] byLocation) {
    drop = pattern(profile.header().dropFrames());
    keep = pattern(profile.header().keepFrames());
    for (int location = 0; location < byLocation.length; location++) {
      List<Profile.Line> lines = profile.locations().get(location).lines();
      int kept = lines.size();
      while (kept > 0 && !isDropped(lines.get(kept - 1).function().name())) {
        kept--;
      }
      ends.set(location, kept > 0);
      removed.set(location, kept > 0 && kept == lines.size());
      if (kept > 0 && kept < lines.size()) {
        byLocation[location] = Arrays.copyOfRange(byLocation[location], kept, lines.size());
      }
    }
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

  private boolean isDropped(String name) {
    return !name.isEmpty() && verdicts.computeIfAbsent(name, this::matchesWithoutParameters);
  }

  private boolean matchesWithoutParameters(String name) {
    String bare =
        name.replaceFirst("^\\.", "")
            .replaceFirst("(?s)(?!(?<=operator)\\(\\))\\((?!anonymous namespace\\)).*", "");
    return drop.matches(bare) && (keep.pattern().isEmpty() || !keep.matches(bare));
  }

  /** Dropped locations at the root stay, or whole stacks would go. */
  int[] pruned(int[] stack) {
    int depth = stack.length - 1;
    while (depth >= 0 && ends.get(stack[depth])) {
      depth--;
    }
    while (depth >= 0 && !ends.get(stack[depth])) {
      depth--;
    }
    return depth < 0
        ? stack
        : Arrays.copyOfRange(stack, removed.get(stack[depth]) ? depth + 1 : depth, stack.length);
  }
}
