package dev.cortado.profile.order;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;

/** Reads the traces of a {@code .proftext}. The counters after them are of no use for ordering. */
final class TextTraces {
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final int MARK_BYTES = 3;

  private final byte[] text;
  private final TraceCollector profile;

  /** The current line is {@code [start, end)}, without the space before it or its line break. */
  private int start;

  private int end;
  private int nextLine;
  private int lineNumber;

  private TextTraces(byte[] text) {
    this.text = text;
    profile = new TraceCollector(text);
    String first = new String(text, 0, Math.min(MARK_BYTES, text.length), UTF_8);
    nextLine = first.equals(BYTE_ORDER_MARK) ? MARK_BYTES : 0;
  }

  static TemporalProfile read(byte[] text) {
    return new TextTraces(text).read();
  }

  private TemporalProfile read() {
    while (advance() && text[start] == ':') {
      if (line().equalsIgnoreCase(":temporal_prof_traces")) {
        readTraces();
      }
    }
    return profile.build();
  }

  private void readTraces() {
    long count = number("the number of traces");
    number("the number of traces seen");
    for (long trace = 1; trace <= count; trace++) {
      long weight = number("the weight of trace " + trace + " of " + count);
      require("the functions of trace " + trace + " of " + count);
      List<String> names = profile.names();
      int known = names.size();
      for (int at = start; at < end; ) {
        at = readCall(at) + 1;
      }
      for (int id = known; id < names.size(); id++) {
        requireText(names.get(id));
      }
      profile.endTrace(weight);
    }
  }

  /** Returns where the name's comma is, or the end of the line. */
  private int readCall(int from) {
    int first = skipSpace(from, end);
    int comma = first;
    while (comma < end && text[comma] != ',') {
      comma++;
    }
    int last = comma;
    while (last > first && isSpace(text[last - 1])) {
      last--;
    }
    if (first < last) {
      profile.addCall(first, last);
    }
    return comma;
  }

  private void requireText(String name) {
    if (name.indexOf('\uFFFD') >= 0 || name.indexOf(0) >= 0) {
      throw fault("this is not UTF-8 text");
    }
  }

  /** Moves to the next line that is neither blank nor a comment, if there is one. */
  private boolean advance() {
    while (nextLine < text.length) {
      lineNumber++;
      end = lineEnd(nextLine);
      start = skipSpace(nextLine, end);
      boolean isCrLf = end + 1 < text.length && text[end] == '\r' && text[end + 1] == '\n';
      nextLine = end + (isCrLf ? 2 : 1);
      if (start < end && text[start] != '#') {
        return true;
      }
    }
    return false;
  }

  private int lineEnd(int from) {
    int at = from;
    while (at < text.length && text[at] != '\n' && text[at] != '\r') {
      at++;
    }
    return at;
  }

  private int skipSpace(int from, int to) {
    int at = from;
    while (at < to && isSpace(text[at])) {
      at++;
    }
    return at;
  }

  private static boolean isSpace(byte character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
  }

  private String line() {
    return new String(text, start, end - start, UTF_8).strip();
  }

  private void require(String what) {
    if (!advance()) {
      throw fault("the file ends before " + what);
    }
  }

  private long number(String what) {
    require(what);
    String line = line();
    try {
      long number = unsigned(line.toLowerCase(Locale.ROOT));
      return number < 0 ? Long.MAX_VALUE : number;
    } catch (NumberFormatException e) {
      throw fault(
          "expected "
              + what
              + ", but found '"
              + line.substring(0, Math.min(line.length(), 40))
              + "'");
    }
  }

  /** LLVM takes 64 bits, in the radix that a prefix names. A leading zero means octal. */
  private static long unsigned(String number) {
    if (number.contains("+")) {
      throw new NumberFormatException(number);
    }
    if (number.length() < 2 || number.charAt(0) != '0') {
      return Long.parseUnsignedLong(number);
    }
    return switch (number.charAt(1)) {
      case 'x' -> Long.parseUnsignedLong(number.substring(2), 16);
      case 'b' -> Long.parseUnsignedLong(number.substring(2), 2);
      case 'o' -> Long.parseUnsignedLong(number.substring(2), 8);
      default -> Long.parseUnsignedLong(number, 8);
    };
  }

  private IllegalArgumentException fault(String cause) {
    return new IllegalArgumentException("line " + lineNumber + ": " + cause);
  }
}
