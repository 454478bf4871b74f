package dev.cortado.profile;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** Writes a graph's weights as pprof does, all in one unit that suits them. */
public final class WeightFormat {
  private record Unit(String name, double size, List<String> aliases) {}

  private static final List<List<Unit>> FAMILIES =
      List.of(
          List.of(
              unit("B", 1, "byte"),
              unit("kB", 0x1p10, "kilobyte"),
              unit("MB", 0x1p20, "megabyte"),
              unit("GB", 0x1p30, "gigabyte"),
              unit("TB", 0x1p40, "terabyte"),
              unit("PB", 0x1p50, "petabyte")),
          List.of(
              unit("ns", 1, "nanosecond"),
              unit("us", 1e3, "microsecond"),
              unit("ms", 1e6, "millisecond"),
              unit("s", 1e9, "second"),
              unit("hrs", 3600e9, "hour")));

  private final long total;
  private final List<Unit> family;
  private final double sourceSize;
  private final Unit shown;

  private static Unit unit(String name, double size, String word) {
    return new Unit(name, size, List.of(name.toLowerCase(Locale.ROOT), word, word + "s"));
  }

  private WeightFormat(String source, long total, long smallest) {
    this.total = total;
    String plain = List.of("count", "sample", "unit").contains(source) ? "" : source;
    List<Unit> known = List.of(new Unit(plain, 1, List.of()));
    double size = 1;
    for (List<Unit> units : FAMILIES) {
      for (Unit unit : units) {
        if (unit.aliases().contains(source.toLowerCase(Locale.ROOT))) {
          known = units;
          size = unit.size();
        }
      }
    }
    family = known;
    sourceSize = size;
    boolean spansUnits =
        fitting(smallest).size() < fitting(total).size()
            && 100.0 * (double) smallest < (double) total;
    shown = fitting(spansUnits ? 100 * smallest : smallest);
  }

  /** The format for a graph's weights. */
  public static WeightFormat of(CallGraph graph) {
    long smallest = graph.total();
    for (CallGraph.Node node : graph.nodes()) {
      long value = Math.abs(node.flat() != 0 ? node.flat() : node.cumulative());
      smallest = value > 0 ? Math.min(smallest, value) : smallest;
    }
    return new WeightFormat(graph.sampleType().unit(), graph.total(), smallest);
  }

  static String duration(long nanos) {
    return new WeightFormat("ns", nanos, nanos).value(nanos);
  }

  /** The largest unit in which the value is at least one. */
  private Unit fitting(long value) {
    Unit largest = family.get(0);
    for (Unit unit : family) {
      largest = (double) value * sourceSize >= unit.size() ? unit : largest;
    }
    return largest;
  }

  /** A weight with its unit. */
  public String value(long weight) {
    String number = twoDecimals((double) weight * sourceSize / shown.size());
    number = number.endsWith(".00") ? number.substring(0, number.length() - 3) : number;
    return number.equals("0") ? number : number + shown.name();
  }

  /** A weight's share of the total, six characters wide. */
  public String percent(long weight) {
    return percent(weight, total);
  }

  static String percent(long part, long whole) {
    double share = whole == 0 ? 0 : Math.abs((double) part / (double) whole) * 100;
    String number =
        share >= 99.95 && share <= 100.05
            ? "100"
            : share >= 1 ? twoDecimals(share) : twoDigits(share);
    return " ".repeat(Math.max(0, 5 - number.length())) + number + "%";
  }

  /** Rounds the exact binary value, as C does and Java's formatter does not. */
  private static String twoDecimals(double value) {
    return new BigDecimal(value).setScale(2, RoundingMode.HALF_EVEN).toPlainString();
  }

  /** C's {@code %.2g}, for values below one. */
  private static String twoDigits(double value) {
    BigDecimal rounded =
        new BigDecimal(value)
            .round(new MathContext(2, RoundingMode.HALF_EVEN))
            .stripTrailingZeros();
    int exponent = rounded.precision() - rounded.scale() - 1;
    return exponent >= -4
        ? rounded.toPlainString()
        : rounded.movePointLeft(exponent).toPlainString()
            + (exponent > -10 ? "e-0" : "e-")
            + -exponent;
  }
}
