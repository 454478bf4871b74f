package dev.cortado.compiler.build;

import dev.cortado.compiler.guide.Guide;
import dev.cortado.compiler.ir.JvmMethod;
import dev.cortado.compiler.ir.Routine;
import dev.cortado.compiler.plan.CounterPlan;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the graphs of a module are built with.
 *
 * @param counters where to count, or null for code that does not
 * @param inlines whether hot calls are inlined
 * @param devirtualizes whether hot indirect calls test for their usual targets
 * @param threadsJumps whether jumps through a dispatch loop go straight to their targets
 * @param typedImports for an imported function, the interface method that may implement it, or null
 * @param explain hears of each decision about a routine, from any thread
 */
public record BuildOptions(
    Guide guide,
    @Nullable CounterPlan counters,
    boolean inlines,
    boolean devirtualizes,
    boolean threadsJumps,
    IntFunction<@Nullable TypedImport> typedImports,
    BiConsumer<Routine, String> explain) {
  /**
   * An interface method, which takes the instance and then the import's parameters.
   *
   * @param resultAccessors if it returns a record, the accessor of each component
   */
  public record TypedImport(JvmMethod method, List<JvmMethod> resultAccessors) {}
}
