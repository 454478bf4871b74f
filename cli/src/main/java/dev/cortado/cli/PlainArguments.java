package dev.cortado.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a command line that is nothing but operands and options with one value each. Picocli takes
 * longer to start than a small job takes to do, so it gets only the other lines: those with flags,
 * mistakes or a request for help.
 */
final class PlainArguments {
  private final Map<String, List<String>> options = new HashMap<>();
  private final List<String> operands = new ArrayList<>();
  private boolean isPlain = true;

  /**
   * Sorts the words.
   *
   * @param optionsComeFirst whether all that follows the first operand is an operand too
   */
  PlainArguments(List<String> words, boolean optionsComeFirst) {
    for (int at = 0; at < words.size(); at++) {
      String word = words.get(at);
      if (!word.startsWith("-") || (optionsComeFirst && !operands.isEmpty())) {
        operands.add(word);
      } else if (++at < words.size() && !words.get(at).startsWith("-")) {
        List<String> values = take(word);
        values.add(words.get(at));
        options.put(word, values);
      } else {
        isPlain = false;
      }
    }
  }

  /** The values of an option that may be repeated. */
  List<String> take(String option) {
    List<String> values = options.remove(option);
    return values == null ? new ArrayList<>() : values;
  }

  /** The value of an option that may not be repeated, by any of its names. */
  @Nullable String takeOne(String... names) {
    List<String> values = new ArrayList<>();
    for (String name : names) {
      values.addAll(take(name));
    }
    isPlain &= values.size() <= 1;
    return values.isEmpty() ? null : values.get(0);
  }

  /** The file that {@code -o} names. */
  @Nullable Path takeOutput() {
    String file = takeOne("-o", "--output");
    return file == null ? null : Path.of(file);
  }

  /** The operands if the line is plain and all its options were taken, and otherwise none. */
  List<String> operands() {
    return isPlain && options.isEmpty() ? operands : List.of();
  }
}
