package dev.cortado.profile.order;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Collects traces, numbering the functions as they come. Names are looked up as ranges of the file,
 * so a string is made for each function and not for each call.
 */
final class TraceCollector {
  private static final int FIRST_CAPACITY = 1 << 10;

  private final byte[] file;
  private final List<String> names = new ArrayList<>();
  private final List<TemporalProfile.Trace> traces = new ArrayList<>();

  /** Open addressing, at most half full: a name's hash above one more than its id, or zero. */
  private long[] slots = new long[2 * FIRST_CAPACITY];

  private int[] nameStarts = new int[FIRST_CAPACITY];
  private int[] nameEnds = new int[FIRST_CAPACITY];

  /** The last trace, from 1, that each function was in. */
  private int[] lastTrace = new int[FIRST_CAPACITY];

  private int[] calls = new int[FIRST_CAPACITY];
  private int callCount;

  TraceCollector(byte[] file) {
    this.file = file;
  }

  /** Adds the function that this range of the file names, unless the trace has it already. */
  void addCall(int start, int end) {
    int id = idOf(start, end);
    if (lastTrace[id] <= traces.size()) {
      lastTrace[id] = traces.size() + 1;
      calls[callCount++] = id;
    }
  }

  void endTrace(long weight) {
    traces.add(new TemporalProfile.Trace(Arrays.copyOf(calls, callCount), weight));
    callCount = 0;
  }

  /** The functions so far, by id. */
  List<String> names() {
    return names;
  }

  TemporalProfile build() {
    return new TemporalProfile(names, traces);
  }

  private int idOf(int start, int end) {
    int hash = 0;
    for (int at = start; at < end; at++) {
      hash = (hash + file[at]) * 0x9E37_79B1;
    }
    int slot = firstSlot(hash);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int id = (int) slots[slot] - 1;
      if ((int) (slots[slot] >> 32) == hash
          && Arrays.equals(file, start, end, file, nameStarts[id], nameEnds[id])) {
        return id;
      }
    }
    int id = names.size();
    names.add(new String(file, start, end - start, UTF_8));
    nameStarts[id] = start;
    nameEnds[id] = end;
    slots[slot] = (long) hash << 32 | (id + 1);
    if (id + 1 == calls.length) {
      grow();
    }
    return id;
  }

  /** The high bits of a product are the well mixed ones. */
  private int firstSlot(int hash) {
    return hash >>> Integer.numberOfLeadingZeros(slots.length - 1);
  }

  private void grow() {
    int capacity = 2 * calls.length;
    nameStarts = Arrays.copyOf(nameStarts, capacity);
    nameEnds = Arrays.copyOf(nameEnds, capacity);
    lastTrace = Arrays.copyOf(lastTrace, capacity);
    calls = Arrays.copyOf(calls, capacity);
    long[] old = slots;
    slots = new long[2 * capacity];
    for (long entry : old) {
      if (entry != 0) {
        int slot = firstSlot((int) (entry >> 32));
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }
}
