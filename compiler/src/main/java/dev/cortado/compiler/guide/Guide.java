package dev.cortado.compiler.guide;

import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What profiles say about one module. A guide is advice: it may be stale or plain wrong, and must
 * never change what a program computes.
 *
 * <p>Functions are indices in the module's function index space, and offsets are the module offsets
 * of an instruction's opcode. Guides are immutable and thread-safe. The defaults know nothing.
 */
public interface Guide {
  /** The guide of a module that has no profile. */
  Guide NONE = new Guide() {};

  /** A function that an indirect call reached, and how often. */
  record Target(int function, long count) {}

  /**
   * A recorded run.
   *
   * @param functions those that ran, in order of first call
   * @param weight how much the run matters
   * @param reached whether the branch or call at an offset may have run
   */
  record Trace(int[] functions, double weight, IntPredicate reached) {}

  /** Whether the profile knows this function, even if it never ran. If not, estimate it. */
  default boolean isMeasured(int function) {
    return false;
  }

  /** How often the function was entered. */
  default long entries(int function) {
    return 0;
  }

  /**
   * How often a branch went each way, or null if that is unknown.
   *
   * <p>For {@code br_table} there is one count for each label, with the default last. Every other
   * branch has two: taken (or the then-arm), and not taken (or the else-arm).
   */
  default long @Nullable [] branchCounts(int function, int offset) {
    return null;
  }

  /** How often a call of any kind, tail calls included, was executed. */
  default long executions(int function, int offset) {
    return 0;
  }

  /** Whether a call is among the heaviest sites, which together make 99% of all calls. */
  default boolean isHotCall(int function, int offset) {
    return false;
  }

  /** The functions of this module that an indirect call reached, heaviest first. */
  default List<Target> indirectTargets(int function, int offset) {
    return List.of();
  }

  /** One trace for each recorded run. */
  default List<Trace> traces() {
    return List.of();
  }

  /** How many instructions ran in all. */
  default double instructions() {
    return 0;
  }

  /** The share of the profile's weight, from 0 to 1, that belongs to functions of this module. */
  default double matchedWeight() {
    return 0;
  }
}
