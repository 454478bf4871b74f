package dev.cortado.compiler.build;

import static java.util.Objects.requireNonNull;

import dev.cortado.compiler.guide.Guide;
import dev.cortado.compiler.ir.Site;
import dev.cortado.compiler.wasm.DecodedModule;
import dev.cortado.compiler.wasm.DefinedType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides, from the profile, what to do at the call that is being translated. */
final class CallPolicy {
  /** The largest callee to inline, in bytes of its code. */
  private static final int MAX_CALLEE_BYTES = 400;

  /** The most to inline into one function, so that it is seldom split for that. */
  private static final int MAX_INLINED_BYTES = 2_000;

  /**
   * The calls that each inlined byte must save, for each instruction that the program ran. A copy
   * takes the JIT's time, and room in the caller that may force a cut in a hot loop.
   */
  private static final double MIN_CALLS_PER_BYTE = 2e-7;

  private static final int MAX_DEPTH = 3;
  private static final int MAX_GUESSES = 3;

  /** The share of the remaining calls that a target needs to be worth its test. */
  private static final double MIN_SHARE = 0.25;

  /** A likely target, the dispatcher's key for it, and how often the test would pass and fail. */
  record Guess(int function, int key, double hits, double misses) {}

  private final Translation translation;
  private final BuildOptions options;
  private final DecodedModule module;

  CallPolicy(Translation translation) {
    this.translation = translation;
    options = translation.routines.options;
    module = translation.module;
  }

  private Site site() {
    return requireNonNull(translation.g.site());
  }

  private boolean isHot() {
    return options.counters() == null
        && options.guide().isHotCall(site().function(), site().offset());
  }

  boolean inlines(int callee) {
    if (!options.inlines() || module.isImported(callee) || !isHot()) {
      return false;
    }
    int bytes = module.functions.get(callee).end() - module.functions.get(callee).start();
    long calls = options.guide().executions(site().function(), site().offset());
    String obstacle = obstacle(callee, bytes, calls);
    explain(
        obstacle == null
            ? "inlined "
                + module.nameOf(callee)
                + ": hot, with "
                + calls
                + " calls, and "
                + bytes
                + " bytes"
            : "kept the hot call of " + module.nameOf(callee) + ": " + obstacle);
    translation.inlinedBytes += obstacle == null ? bytes : 0;
    return obstacle == null;
  }

  private @Nullable String obstacle(int callee, int bytes, long calls) {
    int depth = 0;
    for (Site site = site(); site != null; site = site.caller()) {
      if (site.function() == callee) {
        return "it is recursive";
      }
      depth++;
    }
    if (translation.plan.facts(callee).makesTailCalls()) {
      return "it makes tail calls";
    } else if (bytes > MAX_CALLEE_BYTES) {
      return "its " + bytes + " bytes are too many";
    } else if ((double) calls < MIN_CALLS_PER_BYTE * bytes * options.guide().instructions()) {
      return "its " + bytes + " bytes would save too little";
    } else if (depth > MAX_DEPTH || translation.inlinedBytes + bytes > MAX_INLINED_BYTES) {
      return "the caller has grown enough";
    }
    return null;
  }

  /** The targets to test for, at an indirect call through a constant table or else -1. */
  List<Guess> guesses(int table, DefinedType type) {
    List<Guess> guesses = new ArrayList<>();
    if (!options.devirtualizes() || !isHot()) {
      return guesses;
    }
    List<Guide.Target> targets =
        options.guide().indirectTargets(site().function(), site().offset());
    double total = targets.stream().mapToDouble(Guide.Target::count).sum();
    double left = total;
    for (Guide.Target target : targets) {
      if (guesses.size() == MAX_GUESSES
          || target.count() < MIN_SHARE * left
          || left < 0.01 * total) {
        break;
      }
      int function = target.function();
      int key = table < 0 ? function : translation.plan.slotOf(table, function);
      // A stale profile may name any function, and the test must imply the type check.
      if (key >= 0 && module.typeOf(function).heap().isSubtypeOf(type.heap())) {
        left -= (double) target.count();
        guesses.add(new Guess(function, key, (double) target.count(), Math.max(left, 1e-3)));
        explain(
            "devirtualized "
                + module.nameOf(function)
                + ": "
                + Math.round(100 * (target.count() / total))
                + "% of the calls");
      }
    }
    return guesses;
  }

  private void explain(String decision) {
    options
        .explain()
        .accept(
            translation.g.graph().routine,
            "at 0x" + Integer.toHexString(site().offset()) + " " + decision);
  }
}
