package dev.cortado.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cortado.compiler.wasm.InvalidModuleException;
import dev.cortado.runtime.FunctionType;
import dev.cortado.runtime.GuestException;
import dev.cortado.runtime.HeapType;
import dev.cortado.runtime.HostCall;
import dev.cortado.runtime.HostFunction;
import dev.cortado.runtime.Imports;
import dev.cortado.runtime.Instance;
import dev.cortado.runtime.LinkException;
import dev.cortado.runtime.Tag;
import dev.cortado.runtime.Trap;
import dev.cortado.runtime.ValueType;
import dev.cortado.runtime.WasmModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares with V8 on modules that Binaryen generates from seeded noise, in every mode in turn.
 *
 * <p>The system properties {@code cortado.fuzz.modules}, {@code cortado.fuzz.seed} and {@code
 * cortado.fuzz.features} make it a long run, or one with features that need newer tools.
 */
class DifferentialTest {
  private static final int MODULES = Integer.getInteger("cortado.fuzz.modules", 150);
  private static final int FIRST_SEED = Integer.getInteger("cortado.fuzz.seed", 0);
  private static final String FEATURES =
      System.getProperty(
          "cortado.fuzz.features",
          "simd,sign-ext,bulk-memory,nontrapping-float-to-int,multivalue,tail-call,mutable-globals");

  /**
   * Each export is called this often with small arguments. The generator exports a hash of memory
   * too.
   */
  private static final int ROUNDS = 3;

  private static final String UNDER_V8 =
      """
      const fs = require("fs");
      require("v8").setFlagsFromString("--wasm-allow-mixed-eh-for-testing");
      const bits = new DataView(new ArrayBuffer(8));
      const show = (v) => typeof v === "bigint" ? "" + v : typeof v !== "number" ? "_" : v !== v ? "nan" : (bits.setFloat64(0, v), "" + bits.getBigInt64(0));
      for (const line of fs.readFileSync(0, "utf8").trim().split("\\n")) {
        const [file, ...calls] = line.split("\\t");
        const out = [];
        try {
          const log = (...values) => { out.push("log " + values.map(show).join(" ")); return null; };
          const imports = new Proxy({}, { get: () => new Proxy({}, { get: () => log }) });
          const { exports } = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(file)), imports);
          for (const call of calls) {
            const [name, ...values] = call.split(" ");
            try {
              out.push([exports[name](...values.map((v) => v.endsWith("n") ? BigInt(v.slice(0, -1)) : +v))].flat().map(show).join(" "));
            } catch (e) {
              out.push(e instanceof WebAssembly.RuntimeError ? "trap" : e instanceof WebAssembly.Exception || e instanceof TypeError ? "throw" : "unusable " + e);
            }
          }
        } catch (e) {
          out.push(e instanceof WebAssembly.RuntimeError ? "trap" : e instanceof WebAssembly.CompileError ? "invalid" : "unusable " + e);
        }
        console.log(out.join(","));
      }""";

  private record Call(String name, List<Object> arguments) {
    @Override
    public String toString() {
      return name
          + arguments.stream()
              .map(value -> " " + value + (value instanceof Long ? "n" : ""))
              .collect(Collectors.joining());
    }
  }

  private record Run(Path file, List<Call> calls, String outcome) {}

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private static String execute(Path input, List<String> command) throws InterruptedException {
    try {
      Process process =
          new ProcessBuilder(command)
              .redirectInput(input.toFile())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(command.get(0)).isZero();
      return output;
    } catch (IOException missing) {
      return Assumptions.abort("needs " + command.get(0) + " on the PATH");
    }
  }

  @Test
  void agreesWithV8() throws Exception {
    List<Run> runs =
        IntStream.range(FIRST_SEED, FIRST_SEED + MODULES)
            .parallel()
            .mapToObj(this::runOurs)
            .toList();
    Path plan =
        Files.write(
            folder.resolve("plan"),
            runs.stream()
                .map(
                    run ->
                        run.file()
                            + run.calls().stream()
                                .map(call -> "\t" + call)
                                .collect(Collectors.joining()))
                .toList());
    List<String> expected = execute(plan, List.of("node", "-e", UNDER_V8)).lines().toList();
    int[] comparable =
        IntStream.range(0, MODULES).filter(i -> !expected.get(i).contains("unusable")).toArray();
    System.out.printf(
        "%d modules compared with V8, in %d calls%n",
        comparable.length, Arrays.stream(comparable).map(i -> runs.get(i).calls().size()).sum());
    assertThat(
            Arrays.stream(comparable)
                .filter(i -> !runs.get(i).outcome().equals(expected.get(i)))
                .limit(10)
                .mapToObj(
                    i ->
                        runs.get(i).file() + "\n" + runs.get(i).outcome() + "\n" + expected.get(i)))
        .isEmpty();
    assertThat(comparable.length).isGreaterThan(MODULES * 3 / 4);
  }

  private Run runOurs(int seed) {
    try {
      Random random = new Random(seed);
      byte[] noise = new byte[2_000 + random.nextInt(30_000)];
      random.nextBytes(noise);
      Path input = Files.write(folder.resolve(seed + ".noise"), noise);
      Path file = folder.resolve(seed + ".wasm");
      List<String> command =
          new ArrayList<>(
              List.of(
                  "wasm-opt",
                  "-ttf",
                  input.toString(),
                  "--mvp-features",
                  "--denan",
                  "-o",
                  file.toString()));
      Arrays.stream(FEATURES.split(",")).forEach(feature -> command.add("--enable-" + feature));
      execute(input, command);
      WasmModule module =
          Mode.values()[seed % Mode.values().length].compile(Files.readAllBytes(file));
      List<Call> calls = calls(module, random);
      return new Run(file, calls, outcome(module, calls));
    } catch (InvalidModuleException e) {
      return new Run(folder.resolve(seed + ".wasm"), List.of(), "invalid");
    } catch (IOException | InterruptedException | IllegalStateException | LinkageError e) {
      throw new AssertionError("seed " + seed, e);
    }
  }

  private static List<Call> calls(WasmModule module, Random random) {
    List<Call> calls = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (WasmModule.Export export : module.exports()) {
        if (export.type() instanceof FunctionType type
            && Stream.concat(type.parameters().stream(), type.results().stream())
                .allMatch(value -> !value.isReference() && value.width() == 1)) {
          calls.add(
              new Call(
                  export.name(),
                  type.parameters().stream()
                      .map(value -> argument(value, random.nextInt(200) - 50))
                      .toList()));
        }
      }
    }
    return calls;
  }

  private static Object argument(ValueType type, int value) {
    return List.<Object>of(value, (long) value, (float) value, (double) value)
        .get(type.kind().ordinal());
  }

  private static String outcome(WasmModule module, List<Call> calls) {
    List<String> out = new ArrayList<>();
    Imports imports =
        Imports.NONE.with(
            wanted ->
                wanted.type() instanceof FunctionType type
                    ? (HostFunction) call -> log(type, call, out)
                    : null);
    try {
      Instance instance = module.instantiate(imports);
      for (Call call : calls) {
        try {
          Object result = instance.function(call.name()).call(call.arguments().toArray());
          out.add(
              result instanceof List<?> all
                  ? all.stream().map(DifferentialTest::show).collect(Collectors.joining(" "))
                  : show(result));
        } catch (Trap | GuestException e) {
          out.add(e instanceof Trap ? "trap" : "throw");
        }
      }
    } catch (Trap | LinkException e) {
      out.add("trap");
    }
    return String.join(",", out);
  }

  private static void log(FunctionType type, HostCall call, List<String> out) {
    if (type.parameters().stream()
        .anyMatch(value -> value.width() > 1 || value.heap().top().equals(HeapType.EXN))) {
      // JavaScript cannot take a vector or an exnref, and throws an error that the guest may catch.
      throw Tag.create().exception();
    }
    out.add(
        "log "
            + IntStream.range(0, type.parameters().size())
                .mapToObj(i -> show(call.argument(i)))
                .collect(Collectors.joining(" ")));
  }

  private static String show(Object value) {
    if (value instanceof Number number && !(value instanceof Long)) {
      return Double.isNaN(number.doubleValue())
          ? "nan"
          : Long.toString(Double.doubleToLongBits(number.doubleValue()));
    }
    return value instanceof Long ? value.toString() : "_";
  }
}
