package dev.cortado.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.dylibso.chicory.runtime.ImportValues;
import com.dylibso.chicory.wabt.Wat2WasmModule;
import com.dylibso.chicory.wasi.WasiExitException;
import com.dylibso.chicory.wasi.WasiOptions;
import com.dylibso.chicory.wasi.WasiPreview1;
import dev.cortado.runtime.Imports;
import dev.cortado.runtime.Instance;
import dev.cortado.runtime.Trap;
import dev.cortado.runtime.WasmModule;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Assembles modules from text, with WABT's wat2wasm as Chicory packages it. */
final class Wat {
  private Wat() {}

  static byte[] assemble(String fields) {
    ByteArrayOutputStream binary = new ByteArrayOutputStream();
    ByteArrayOutputStream complaints = new ByteArrayOutputStream();
    WasiOptions options =
        WasiOptions.builder()
            .withStdin(new ByteArrayInputStream(("(module " + fields + ")").getBytes(UTF_8)))
            .withStdout(binary)
            .withStderr(complaints)
            .withArguments(
                List.of(
                    "wat2wasm",
                    "--enable-exceptions",
                    "--enable-tail-call",
                    "--enable-multi-memory",
                    "--enable-threads",
                    "-",
                    "--output=-"))
            .build();
    try (WasiPreview1 wasi = WasiPreview1.builder().withOptions(options).build()) {
      ImportValues imports = ImportValues.builder().addFunction(wasi.toHostFunctions()).build();
      com.dylibso.chicory.runtime.Instance.builder(Wat2WasmModule.load())
          .withMachineFactory(Wat2WasmModule::create)
          .withImportValues(imports)
          .build();
    } catch (WasiExitException exit) {
      assertThat(exit.exitCode()).as(complaints.toString(UTF_8)).isZero();
    }
    return binary.toByteArray();
  }

  static WasmModule compile(String fields) {
    return Mode.PLAIN.compile(assemble(fields));
  }

  static Instance instantiate(String fields) {
    return compile(fields).instantiate(Imports.NONE);
  }

  static String repeat(int count, IntFunction<String> text) {
    return IntStream.range(0, count).mapToObj(text).collect(Collectors.joining(" "));
  }

  static Trap trapOf(Runnable call) {
    Trap trap = catchThrowableOfType(Trap.class, call::run);
    assertThat(trap).as("a trap").isNotNull();
    return trap;
  }
}
