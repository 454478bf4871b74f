package dev.cortado.compiler.guide;

import dev.cortado.profile.Profile;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one profile holds of one function of the build that it was recorded on. */
final class RecordedFunction {
  private static final Pattern SYSTEM_NAME =
      Pattern.compile("function \\d+ shape ([0-9a-f]{1,16})");

  /** The counts at one branch or call. */
  static final class Site {
    final Int2LongOpenHashMap edges = new Int2LongOpenHashMap(2);
    final Map<RecordedFunction, Long> callees = new LinkedHashMap<>(2);
    boolean isHot;
  }

  final String name;
  final long shape;
  final Int2ObjectMap<Site> sites = new Int2ObjectOpenHashMap<>(0);
  long entries;
  long instructions;

  /** The function of the module being compiled that this is, or -1. */
  int match = -1;

  /** Whether that function has the same shape, so that the sites apply. */
  boolean matchesShape;

  RecordedFunction(Profile.Symbol symbol) {
    Matcher parts = SYSTEM_NAME.matcher(symbol.systemName());
    name = symbol.name();
    shape = parts.matches() ? Long.parseUnsignedLong(parts.group(1), 16) : 0;
  }

  Site site(long number) {
    return sites.computeIfAbsent((int) number, unused -> new Site());
  }
}
