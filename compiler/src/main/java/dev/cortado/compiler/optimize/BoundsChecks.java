package dev.cortado.compiler.optimize;

import dev.cortado.compiler.ir.Access;
import dev.cortado.compiler.ir.Block;
import dev.cortado.compiler.ir.Graph;
import dev.cortado.compiler.ir.Kind;
import dev.cortado.compiler.ir.Node;
import dev.cortado.compiler.ir.Op;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Proves accesses to be in bounds, so that they need no check of their own.
 *
 * <p>Memory never shrinks, so a check holds for good, across calls and stores. Having passed, an
 * access at {@code x + c} shows that the addresses from there to its end are valid. Valid addresses
 * are one run below 2^31, so all those between two such spans are valid too. One walk down the
 * dominator tree keeps that hull for each {@code x}. An address that cannot pass the memory's
 * declared minimum needs no check at all. No check is moved, so traps keep their order.
 */
public final class BoundsChecks {
  /** Displacements beyond this could wrap around the address space within a hull. */
  private static final long MAX_DISPLACEMENT = 1 << 29;

  private record Origin(Node value, long memory) {}

  /** Since {@code block}, the addresses {@code origin + [start, end)} are known to be valid. */
  private record Span(Block block, long start, long end, @Nullable Span outer) {}

  private final Graph graph;
  private final IntToLongFunction minimumBytes;
  private final Map<Origin, Span> spans = new HashMap<>();

  private BoundsChecks(Graph graph, IntToLongFunction minimumBytes) {
    this.graph = graph;
    this.minimumBytes = minimumBytes;
  }

  /** Marks the accesses that are covered, given the least size of each memory. */
  public static void run(Graph graph, IntToLongFunction minimumBytes) {
    BoundsChecks pass = new BoundsChecks(graph, minimumBytes);
    for (int id : graph.dominators().preorder()) {
      for (Node effect : graph.blocks.get(id).effects) {
        if (effect.member instanceof Access access
            && pass.isCovered(effect, effect.value + access.width().bytes)) {
          effect.member = new Access(access.width(), false);
        }
      }
    }
  }

  /** Whether the access needs no check. If it does, notes what its check will prove. */
  private boolean isCovered(Node access, long extent) {
    Node base = access.input(0);
    int memory = (int) access.input(access.inputs.length - 1).value;
    if (base.possibleBits + extent <= minimumBytes.applyAsLong(memory)) {
      return true;
    }
    long start = 0;
    if (base.op == Op.ADD
        && base.input(1).isConstant()
        && Math.abs(base.input(1).value) < MAX_DISPLACEMENT) {
      start = base.input(1).value;
      base = base.input(0);
    }
    long end = start + extent;
    // Narrowing is too cheap to be shared between blocks, so look through it.
    Origin origin = new Origin(base.op == Op.NARROW ? base.input(0) : base, memory);
    Span known = spans.get(origin);
    while (known != null && !graph.dominators().dominates(known.block().id, access.block().id)) {
      known = known.outer();
    }
    if (known != null && known.start() <= start && end <= known.end()) {
      spans.put(origin, known);
      return true;
    }
    boolean isAboveValid =
        known != null && known.start() <= start && access.value < MAX_DISPLACEMENT;
    if (access.value != 0 && (isAboveValid || access.input(0).isNonNegative())) {
      // The sum cannot wrap around, so it is all that needs checking.
      access.inputs[0] =
          graph.node(Op.ADD, Kind.INT, access.input(0), graph.constant(Kind.INT, access.value));
      access.value = 0;
    }
    spans.put(
        origin,
        known == null
            ? new Span(access.block(), start, end, null)
            : new Span(
                access.block(), Math.min(start, known.start()), Math.max(end, known.end()), known));
    return false;
  }
}
