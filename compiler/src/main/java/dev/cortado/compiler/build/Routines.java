package dev.cortado.compiler.build;

import static java.util.Objects.requireNonNull;

import dev.cortado.compiler.ir.Graph;
import dev.cortado.compiler.ir.GraphBuilder;
import dev.cortado.compiler.ir.Kind;
import dev.cortado.compiler.ir.Routine;
import dev.cortado.compiler.plan.ModulePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Names a module's routines, and knows how to build each. A routine is built only if some compiled
 * code calls it. Thread-safe.
 *
 * <p>Most functions are one routine. One that leaves tail calls is a wrapper that makes them,
 * around its body. One with a resume parameter tests it, and calls either a version made for zero
 * or the general body.
 */
public final class Routines {
  /** Long names would only fatten the constant pool of each calling class. */
  private static final int MAX_NAME_LENGTH = 40;

  private static final Pattern UNFIT_FOR_NAME = Pattern.compile("[^A-Za-z0-9_]+");

  private record Recipe(Routine routine, Consumer<GraphBuilder> build) {}

  private record Version(int function, String suffix) {}

  final ModulePlan plan;
  final BuildOptions options;
  final Dispatchers dispatchers;
  private final Map<String, Recipe> recipes = new ConcurrentHashMap<>();
  private final Map<Version, Routine> versions = new ConcurrentHashMap<>();

  /** The routines of a module. */
  public Routines(ModulePlan plan, BuildOptions options) {
    this.plan = plan;
    this.options = options;
    dispatchers = new Dispatchers(this, plan);
  }

  /** Builds a routine's graph, in SSA form. */
  public Graph build(Routine routine) {
    GraphBuilder builder = new GraphBuilder(routine);
    requireNonNull(recipes.get(routine.name())).build().accept(builder);
    return builder.finish();
  }

  /**
   * The routine that the instance's {@code enter} method calls, with a function and its signature.
   */
  public Routine entrance() {
    return dispatchers.entrance();
  }

  /** The routine that evaluates the module's constant expressions. */
  public Routine initializer() {
    return function(plan.initializer());
  }

  Routine define(
      String name, List<Kind> parameters, Kind result, int function, Consumer<GraphBuilder> build) {
    return recipes
        .computeIfAbsent(
            name, unused -> new Recipe(new Routine(name, parameters, result, function), build))
        .routine();
  }

  /** The routine to call for a function. */
  public Routine function(int function) {
    if (function == plan.initializer()) {
      return define(
          "initialize", List.of(), Kind.VOID, Routine.GLUE, g -> new Initializer(this, g).build());
    }
    return version(
        function,
        "",
        -1,
        g -> {
          if (plan.module.isImported(function)) {
            Wrappers.importStub(this, g, function);
          } else if (plan.leavesTailCalls(function)) {
            Wrappers.trampoline(g, body(function), convention(function));
          } else if (resumeParameter(function) >= 0) {
            Wrappers.resumeTest(g, resumeParameter(function), fromStart(function), body(function));
          } else {
            FunctionTranslator.translate(this, g, function, -1);
          }
        });
  }

  /** The routine to call for a function, if the caller will see to any tail call that it leaves. */
  Routine withoutTrampoline(int function) {
    return plan.leavesTailCalls(function) ? body(function) : function(function);
  }

  /** The function's own code, where {@link #function} is a wrapper. */
  Routine body(int function) {
    return version(function, "$body", -1, g -> FunctionTranslator.translate(this, g, function, -1));
  }

  /** The function's code for a resume parameter of zero, which it does not take. */
  Routine fromStart(int function) {
    int zero = resumeParameter(function);
    return version(
        function, "$start", zero, g -> FunctionTranslator.translate(this, g, function, zero));
  }

  /** Whether a routine is the general body of a function that also has a version for zero. */
  public boolean isResumption(Routine routine) {
    int function = routine.function();
    return function != Routine.GLUE
        && resumeParameter(function) >= 0
        && routine.whole() == body(function);
  }

  /** The parameter for whose zero the function has a version of its own, or -1. */
  int resumeParameter(int function) {
    int parameter = plan.facts(function).resumeParameter();
    if (parameter < 0 || !options.threadsJumps() || plan.leavesTailCalls(function)) {
      return -1;
    }
    boolean neverRan =
        options.guide().isMeasured(function) && options.guide().entries(function) == 0;
    Convention convention = convention(function);
    boolean isPlain =
        convention.parameters().size() <= Convention.MAX_DIRECT
            && convention.parameters().size()
                == plan.module.signatureOf(function).parameters().size();
    return isPlain && !neverRan ? parameter : -1;
  }

  Convention convention(int function) {
    return Convention.of(plan.module.signatureOf(function));
  }

  private Routine version(int function, String suffix, int omitted, Consumer<GraphBuilder> build) {
    return versions.computeIfAbsent(
        new Version(function, suffix),
        unused -> {
          Convention convention = convention(function);
          List<Kind> parameters = new ArrayList<>(convention.direct());
          if (omitted >= 0) {
            parameters.remove(omitted);
          }
          return define(
              methodName(function) + suffix, parameters, convention.result(), function, build);
        });
  }

  /** The end of the guest's name, which tells most, and then the index, which makes it unique. */
  private String methodName(int function) {
    String name =
        plan.module.hasName(function)
            ? UNFIT_FOR_NAME.matcher(plan.module.nameOf(function)).replaceAll("_")
            : "func";
    return name.substring(Math.max(0, name.length() - MAX_NAME_LENGTH)) + "$" + function;
  }
}
