package dev.cortado.profile.order;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cortado.graph.BalancedPartitioning;
import dev.cortado.graph.DisjointSets;
import dev.cortado.graph.Utilities;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.longs.Long2DoubleOpenHashMap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Orders the functions of some traces so that start-up touches few pages, and touches them late.
 *
 * <p>{@link #asLlvm} partitions single functions by the traces' prefixes. {@link #of} does better
 * on runs that it has not seen, in three steps. Functions that usually follow each other are joined
 * into groups, as one that a run happened to skip still belongs with its neighbours. The groups are
 * partitioned, by prefixes that weigh as much as they add to the area. Last, functions change pages
 * where that lowers the area itself.
 */
public final class StartupOrder {
  /** Two functions are joined if one follows the other in this share of the traces of each. */
  private static final double ENOUGH = 0.6;

  private static final int PREFIXES = 8;

  private StartupOrder() {}

  /** Exactly the order of {@code llvm-profdata order}, but for honouring the weights of traces. */
  public static int[] asLlvm(TemporalProfile profile) {
    long[] hashes = profile.names().stream().mapToLong(StartupOrder::md5).toArray();
    int[] initial = byEarliestCall(profile, (a, b) -> Long.compareUnsigned(hashes[a], hashes[b]));
    return partition(initial, profile, 1, unused -> {});
  }

  /**
   * Partitions functions by the prefixes of traces, and by any utilities that {@code more} adds.
   */
  static int[] partition(
      int[] functions, TemporalProfile profile, float traceWeight, Consumer<Utilities> more) {
    int[] itemOf = new int[profile.names().size()];
    for (int item = 0; item < functions.length; item++) {
      itemOf[functions[item]] = item;
    }
    Utilities utilities = new Utilities(functions.length);
    profile
        .traces()
        .forEach(
            trace ->
                utilities.addTrace(
                    Arrays.stream(trace.functions()).map(function -> itemOf[function]).toArray(),
                    traceWeight * (float) trace.weight()));
    more.accept(utilities);
    return Arrays.stream(utilities.order(BalancedPartitioning.Settings.LLVM))
        .map(item -> functions[item])
        .toArray();
  }

  private static long md5(String name) {
    try {
      return ByteBuffer.wrap(MessageDigest.getInstance("MD5").digest(name.getBytes(UTF_8)))
          .order(ByteOrder.LITTLE_ENDIAN)
          .getLong();
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("every JVM has MD5", e);
    }
  }

  /** The functions that are in any trace. */
  static int[] byEarliestCall(TemporalProfile profile, IntComparator ties) {
    int[] earliest = new int[profile.names().size()];
    Arrays.fill(earliest, Integer.MAX_VALUE);
    for (TemporalProfile.Trace trace : profile.traces()) {
      for (int time = 0; time < trace.functions().length; time++) {
        earliest[trace.functions()[time]] = Math.min(earliest[trace.functions()[time]], time);
      }
    }
    int[] functions =
        IntStream.range(0, earliest.length)
            .filter(function -> earliest[function] < Integer.MAX_VALUE)
            .toArray();
    IntArrays.mergeSort(
        functions,
        (a, b) -> earliest[a] != earliest[b] ? earliest[a] - earliest[b] : ties.compare(a, b));
    return functions;
  }

  /** Our order. */
  public static int[] of(TemporalProfile profile, Paging paging) {
    int[] functions = byEarliestCall(profile, Integer::compare);
    DisjointSets joined = joinNeighbours(profile);
    int[] groupOf = new int[profile.names().size()];
    Arrays.fill(groupOf, -1);
    List<IntArrayList> groups = new ArrayList<>();
    for (int function : functions) {
      int leader = joined.find(function);
      if (groupOf[leader] < 0) {
        groupOf[leader] = groups.size();
        groups.add(new IntArrayList(2));
      }
      groupOf[function] = groupOf[leader];
      groups.get(groupOf[leader]).add(function);
    }
    Utilities utilities = new Utilities(groups.size());
    profile.traces().forEach(trace -> addPrefixes(utilities, trace, groupOf));
    int[] order =
        Arrays.stream(utilities.order(BalancedPartitioning.Settings.LLVM))
            .flatMap(group -> groups.get(group).intStream())
            .toArray();
    return new PageRefinement(order, groupOf, profile.traces(), paging).run();
  }

  private static DisjointSets joinNeighbours(TemporalProfile profile) {
    double[] presence = new double[profile.names().size()];
    Long2DoubleOpenHashMap together = new Long2DoubleOpenHashMap(4 * presence.length);
    for (TemporalProfile.Trace trace : profile.traces()) {
      int[] calls = trace.functions();
      for (int time = 0; time < calls.length; time++) {
        presence[calls[time]] += (double) trace.weight();
        if (time > 0) {
          together.addTo(
              (long) Math.min(calls[time - 1], calls[time]) << 32
                  | Math.max(calls[time - 1], calls[time]),
              (double) trace.weight());
        }
      }
    }
    DisjointSets joined = new DisjointSets(presence.length);
    together
        .long2DoubleEntrySet()
        .fastForEach(
            pair -> {
              int first = (int) (pair.getLongKey() >>> 32);
              int second = (int) pair.getLongKey();
              if (pair.getDoubleValue() > ENOUGH * Math.max(presence[first], presence[second])) {
                joined.attach(joined.find(first), joined.find(second));
              }
            });
    return joined;
  }

  /** A page that a prefix touches counts in the area for all the rest of the trace. */
  private static void addPrefixes(Utilities utilities, TemporalProfile.Trace trace, int[] groupOf) {
    int[] calls = trace.functions();
    IntArrayList groups = new IntArrayList();
    BitSet seen = new BitSet();
    for (int prefix = 1, time = 0; prefix <= PREFIXES; prefix++) {
      for (; time < (long) calls.length * prefix / PREFIXES; time++) {
        if (!seen.get(groupOf[calls[time]])) {
          seen.set(groupOf[calls[time]]);
          groups.add(groupOf[calls[time]]);
        }
      }
      utilities.addAlways(groups.elements(), groups.size(), (float) trace.weight() * calls.length);
    }
  }
}
