package dev.cortado.profile.order;

import dev.cortado.graph.Utilities;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Orders the functions of a binary whose code is at hand, for start-up and for compression. */
public final class BinaryOrder {
  private static final int PAGE_BYTES = 4_096;

  /** Functions are alike if they share runs of this many bytes. */
  private static final int WINDOW_BYTES = 6;

  private final TemporalProfile profile;
  private final List<ByteBuffer> code = new ArrayList<>();

  /** Takes in the binary's functions. Those that the profile does not name are added to it. */
  public BinaryOrder(TemporalProfile traced, Map<String, ByteBuffer> binary) {
    List<String> names = new ArrayList<>(traced.names());
    Map<String, ByteBuffer> untraced = new LinkedHashMap<>(binary);
    for (String name : traced.names()) {
      code.add(binary.getOrDefault(symbolOf(name), ByteBuffer.allocate(0)));
      untraced.remove(symbolOf(name));
    }
    if (untraced.size() == binary.size()) {
      throw new IllegalArgumentException("none of the traced functions is in this binary");
    }
    names.addAll(untraced.keySet());
    code.addAll(untraced.values());
    profile = new TemporalProfile(names, traced.traces());
  }

  /** The symbol of a function that a profile names. */
  public static String symbolOf(String name) {
    return name.substring(name.indexOf(';') + 1);
  }

  /** The names of all functions, by index. */
  public List<String> names() {
    return profile.names();
  }

  /** The binary's real sizes, on pages of 4 KiB. */
  public Paging paging() {
    return new Paging(function -> code.get(function).limit(), PAGE_BYTES);
  }

  /**
   * Orders the traced functions, and if {@code compressionWeight} is not zero, all the others too.
   *
   * @param compressionWeight what a shared run of bytes counts for, against a prefix of a trace
   */
  public int[] order(float compressionWeight) {
    if (compressionWeight == 0) {
      return StartupOrder.of(profile, paging());
    }
    int[] traced = StartupOrder.byEarliestCall(profile);
    IntSet isTraced = new IntOpenHashSet(traced);
    int[] all =
        IntStream.concat(
                Arrays.stream(traced),
                IntStream.range(0, code.size()).filter(function -> !isTraced.contains(function)))
            .toArray();
    return StartupOrder.partition(
        all, profile, 1 / compressionWeight, utilities -> addContent(all, utilities));
  }

  private void addContent(int[] functions, Utilities utilities) {
    Long2ObjectOpenHashMap<IntArrayList> holders = new Long2ObjectOpenHashMap<>();
    for (int item = 0; item < functions.length; item++) {
      ByteBuffer bytes = code.get(functions[item]);
      long window = 0;
      for (int at = 0; at < bytes.limit(); at++) {
        window = (window << 8 | bytes.get(at) & 0xFF) & -1L >>> 64 - 8 * WINDOW_BYTES;
        IntArrayList items = holders.computeIfAbsent(window, unused -> new IntArrayList(1));
        if (items.isEmpty() || items.topInt() != item) {
          items.add(item);
        }
      }
    }
    holders.values().forEach(items -> utilities.add(items.elements(), items.size(), 1));
  }
}
