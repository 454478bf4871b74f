package dev.cortado.engine;

import dev.cortado.compiler.wasm.DecodedModule;
import dev.cortado.runtime.Instance;
import dev.cortado.runtime.WasmModule;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** A source of seeded modules, and how to describe in one line what each of them does. */
interface Generator {
  /** A call of an export. */
  record Call(String name, List<Object> arguments) {
    Object on(Instance instance) {
      return instance.function(name).call(arguments.toArray());
    }

    @Override
    public String toString() {
      return name
          + arguments.stream()
              .map(value -> " " + value + (value instanceof Long ? "n" : ""))
              .collect(Collectors.joining());
    }
  }

  /** Mixes the seed, since {@link Random} starts alike for neighbouring ones. */
  static Random random(long seed) {
    return new Random(new SplittableRandom(seed).nextLong());
  }

  /** Differs between generators that make different modules of one seed. */
  String name();

  void generate(int seed, Path file) throws IOException;

  List<Call> calls(DecodedModule module, int seed);

  /** Makes the calls on a fresh instance. */
  String outcome(WasmModule module, List<Call> calls);

  /** The same as a function for Node, which throws if the outcome depends on the engine. */
  String outcomeInJavaScript();
}
