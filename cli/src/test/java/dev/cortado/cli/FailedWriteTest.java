package dev.cortado.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.dylibso.chicory.wabt.Wat2Wasm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the command on a full disk, kills it as it writes, and damages its cache. */
@EnabledOnOs(OS.LINUX)
class FailedWriteTest {
  private static final String ANSWER =
      "(module (func (export \"_start\")) (func (export \"answer\") (result i32) (i32.const 42)))";
  private static final String RUN = "run --invoke answer m.wasm";
  private static final Result ANSWERED = new Result(0, "42\n");

  /** No file can grow. The JVM ignores the signal, so a write fails as on a full disk. */
  private static final String NO_ROOM = "ulimit -f 0;";

  /** The output is that of both streams. */
  private record Result(int status, String output) {}

  @TempDir Path folder;

  @BeforeEach
  void writeFiles() throws IOException {
    Files.write(folder.resolve("m.wasm"), Wat2Wasm.parse(ANSWER));
    Files.writeString(folder.resolve("kept"), "earlier");
  }

  private Process start(String shellPrefix, String arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                shellPrefix + " exec \"$@\"",
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:-UsePerfData",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(arguments.split(" ")));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    // Drafts of outputs and of cache entries then show in one place.
    builder.environment().put("CORTADO_CACHE", folder.toString());
    builder.environment().put("LC_ALL", "C");
    return builder.start();
  }

  private Result cortado(String shellPrefix, String arguments) throws Exception {
    Process process = start(shellPrefix, arguments);
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), output);
  }

  private List<Path> endingIn(String suffix) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(suffix)).toList();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"compile m.wasm -o kept", "run --profile-out kept m.wasm"})
  void aFullDiskGetsOneLineAndKeepsTheEarlierFile(String command) throws Exception {
    assertThat(cortado(NO_ROOM, command))
        .isEqualTo(new Result(1, "cortado: kept: File too large\n"));
    assertThat(folder.resolve("kept")).hasContent("earlier");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("m.wasm", "kept");
  }

  @Test
  void outputThatIsLostIsAnError() throws Exception {
    assertThat(cortado("exec >/dev/full;", "completion"))
        .isEqualTo(new Result(1, "cortado: standard output: cannot be written\n"));
  }

  @Test
  void aReaderThatLeavesEarlyIsNoError() throws Exception {
    Process process = start("", "completion");
    process.getInputStream().close();
    assertThat(process.waitFor()).isZero();
  }

  @Test
  void aFullCacheDoesNotStopARun() throws Exception {
    assertThat(cortado(NO_ROOM, RUN)).isEqualTo(ANSWERED);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("m.wasm", "kept");
  }

  @Test
  void aDamagedCacheEntryIsReplaced() throws Exception {
    assertThat(cortado("", RUN)).isEqualTo(ANSWERED);
    Path entry = endingIn(".compiled").get(0);
    byte[] whole = Files.readAllBytes(entry);
    byte[] flipped = whole.clone();
    flipped[whole.length - 100] ^= 1;
    for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, whole.length - 1))) {
      Files.write(entry, damaged);
      assertThat(cortado("", RUN)).isEqualTo(ANSWERED);
      assertThat(entry).hasBinaryContent(whole);
    }
  }

  /**
   * Gives the module a data segment of noise, so that what is made of it takes a while to write.
   */
  private void enlargeModule() throws IOException {
    int size = 8 << 20;
    byte[] noise = new byte[size];
    new Random(1).nextBytes(noise);
    ByteArrayOutputStream module = new ByteArrayOutputStream();
    module.write(Files.readAllBytes(folder.resolve("m.wasm")));
    module.write(11);
    module.write(fourByteLeb(size + 6));
    module.write(new byte[] {1, 1});
    module.write(fourByteLeb(size));
    module.write(noise);
    Files.write(folder.resolve("m.wasm"), module.toByteArray());
  }

  private static byte[] fourByteLeb(int value) {
    return new byte[] {
      (byte) (value | 128),
      (byte) (value >> 7 | 128),
      (byte) (value >> 14 | 128),
      (byte) (value >> 21)
    };
  }

  /** Skips the test if the write ends before the kill lands. */
  private void killWhileWriting(String command) throws Exception {
    enlargeModule();
    Process process = start("", command);
    while (process.isAlive()
        && endingIn(".draft").stream().allMatch(draft -> draft.toFile().length() == 0)) {
      Thread.sleep(1);
    }
    assertThat(process.destroyForcibly().waitFor()).isIn(0, 128 + 9);
    assumeFalse(endingIn(".draft").isEmpty());
  }

  @Test
  void aKilledCompilerKeepsTheEarlierFile() throws Exception {
    killWhileWriting("compile m.wasm -o kept");
    assertThat(folder.resolve("kept")).hasContent("earlier");
  }

  @Test
  void aKilledCacheWriteLeavesNoEntry() throws Exception {
    killWhileWriting(RUN);
    assertThat(endingIn(".compiled")).isEmpty();
    assertThat(cortado("", RUN)).isEqualTo(ANSWERED);
    assertThat(endingIn(".compiled")).hasSize(1);
  }
}
