package dev.cortado.profile.order;

import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * How functions fall on pages.
 *
 * @param sizes each function's size, in the unit of {@code pageSize}
 */
public record Paging(IntUnaryOperator sizes, int pageSize) {
  /** LLVM's model, where sizes are not known: 32 functions to a page. */
  public static final Paging UNSIZED = new Paging(function -> 1, 32);

  /**
   * The area under the page-fault curve: for each call of each trace, the number of pages touched
   * so far. Functions that are not in the order are skipped.
   */
  public double area(int[] order, List<TemporalProfile.Trace> traces) {
    Int2LongOpenHashMap starts = new Int2LongOpenHashMap(order.length);
    long end = 0;
    for (int function : order) {
      starts.put(function, end);
      end += sizes.applyAsInt(function);
    }
    double area = 0;
    for (TemporalProfile.Trace trace : traces) {
      BitSet touched = new BitSet();
      int pages = 0;
      for (int function : trace.functions()) {
        if (starts.containsKey(function)) {
          long last = starts.get(function) + Math.max(1, sizes.applyAsInt(function)) - 1;
          for (int page = (int) (starts.get(function) / pageSize);
              page <= last / pageSize;
              page++) {
            pages += touched.get(page) ? 0 : 1;
            touched.set(page);
          }
          area += pages;
        }
      }
    }
    return area;
  }
}
