package dev.cortado.compiler.guide;

import dev.cortado.compiler.wasm.DecodedModule;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the functions of a profile in a module that may have been rebuilt since: by name and shape,
 * then by a shape that only one function has, and last by name alone.
 */
final class FunctionMatcher {
  /** Functions with fewer sites than this are too alike to be known by shape. */
  private static final int MIN_DISTINCTIVE_SITES = 4;

  private final DecodedModule module;
  private final List<FunctionShape> shapes;

  FunctionMatcher(DecodedModule module, List<FunctionShape> shapes) {
    this.module = module;
    this.shapes = shapes;
  }

  void match(Collection<RecordedFunction> recorded) {
    BitSet taken = new BitSet();
    matchBy(
        recorded,
        taken,
        each -> List.of(each.name, each.shape),
        function -> List.of(module.nameOf(function), shapes.get(function).hash()),
        false);
    matchBy(
        recorded,
        taken,
        each -> each.shape,
        function ->
            shapes.get(function).sites().length < MIN_DISTINCTIVE_SITES
                ? null
                : shapes.get(function).hash(),
        true);
    matchBy(
        recorded,
        taken,
        each -> each.name,
        function -> module.hasName(function) ? module.nameOf(function) : null,
        true);
  }

  /** Functions with equal keys pair off in order, round and round for a merge of several builds. */
  private void matchBy(
      Collection<RecordedFunction> recorded,
      BitSet taken,
      Function<RecordedFunction, Object> recordedKey,
      IntFunction<@Nullable Object> key,
      boolean mustBeUnique) {
    Map<Object, Deque<Integer>> candidates = new HashMap<>();
    for (int function = taken.nextClearBit(0);
        function < shapes.size();
        function = taken.nextClearBit(function + 1)) {
      Object own = key.apply(function);
      if (own != null) {
        candidates.computeIfAbsent(own, unused -> new ArrayDeque<>(1)).add(function);
      }
    }
    for (RecordedFunction each : recorded) {
      Deque<Integer> equal = each.match < 0 ? candidates.get(recordedKey.apply(each)) : null;
      if (equal != null && (!mustBeUnique || equal.size() == 1)) {
        each.match = equal.remove();
        each.matchesShape = shapes.get(each.match).hash() == each.shape;
        equal.add(each.match);
        taken.set(each.match);
      }
    }
  }
}
