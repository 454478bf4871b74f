package dev.cortado.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers with units from the command line. */
final class Quantities {
  private static final Map<String, Double> NANOS =
      Map.of("ms", 1e6, "s", 1e9, "", 1e9, "m", 60e9, "min", 60e9, "h", 3600e9);
  private static final Map<String, Double> BYTES =
      Map.of("", 1.0, "k", 0x1p10, "m", 0x1p20, "g", 0x1p30);

  private Quantities() {}

  static Duration duration(String option, String text) {
    return Duration.ofNanos(scaled(option, text, text, NANOS, "a time such as 500ms, 10s or 2m"));
  }

  static long bytes(String option, String text) {
    return scaled(
        option, text, text.replaceFirst("(?i)i?b$", ""), BYTES, "a size such as 64m or 1g");
  }

  static int count(String option, String text) {
    try {
      if (Integer.parseInt(text) > 0) {
        return Integer.parseInt(text);
      }
    } catch (NumberFormatException e) {
      // The message below says more.
    }
    throw UserError.usage(option + " needs a positive whole number, not '" + text + "'");
  }

  private static long scaled(
      String option, String shown, String text, Map<String, Double> units, String expected) {
    Matcher parts =
        Pattern.compile("(\\d+(?:\\.\\d+)?)([a-z]*)").matcher(text.toLowerCase(Locale.ROOT));
    Double unit = parts.matches() ? units.get(parts.group(2)) : null;
    if (unit == null) {
      throw UserError.usage(option + " needs " + expected + ", not '" + shown + "'");
    }
    return (long) (Double.parseDouble(parts.group(1)) * unit);
  }
}
