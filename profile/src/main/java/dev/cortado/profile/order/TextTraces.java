package dev.cortado.profile.order;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Reads the traces of a {@code .proftext}. The counters after them are of no use for ordering. */
final class TextTraces {
  private final Iterator<String> lines;
  private int lineNumber;

  private TextTraces(String text) {
    lines = text.substring(text.startsWith("\uFEFF") ? 1 : 0).lines().iterator();
  }

  static TemporalProfile read(String text) {
    return new TextTraces(text).read();
  }

  private TemporalProfile read() {
    TemporalProfile.Builder profile = new TemporalProfile.Builder();
    String flag = next();
    while (flag != null && flag.startsWith(":") && !flag.equals(":temporal_prof_traces")) {
      flag = next();
    }
    if (flag == null || !flag.startsWith(":")) {
      return profile.build();
    }
    long count = number("the number of traces");
    number("the number of traces seen");
    for (long trace = 1; trace <= count; trace++) {
      long weight = number("the weight of trace " + trace + " of " + count);
      String names = required("the functions of trace " + trace + " of " + count);
      if (names.indexOf('\uFFFD') >= 0 || names.indexOf(0) >= 0) {
        throw fault("this is not UTF-8 text");
      }
      for (int start = 0, end; start < names.length(); start = end + 1) {
        end = names.indexOf(',', start);
        end = end < 0 ? names.length() : end;
        String name = names.substring(start, end).strip();
        if (!name.isEmpty()) {
          profile.addCall(name);
        }
      }
      profile.endTrace(weight);
    }
    return profile.build();
  }

  private @Nullable String next() {
    while (lines.hasNext()) {
      lineNumber++;
      String line = lines.next().strip();
      if (!line.isEmpty() && !line.startsWith("#")) {
        return line;
      }
    }
    return null;
  }

  private String required(String what) {
    String line = next();
    if (line == null) {
      throw fault("the file ends before " + what);
    }
    return line;
  }

  private long number(String what) {
    String line = required(what);
    if (!line.matches("\\d{1,18}")) {
      throw fault(
          "expected "
              + what
              + ", but found '"
              + line.substring(0, Math.min(line.length(), 40))
              + "'");
    }
    return Long.parseLong(line);
  }

  private IllegalArgumentException fault(String cause) {
    return new IllegalArgumentException("line " + lineNumber + ": " + cause);
  }
}
