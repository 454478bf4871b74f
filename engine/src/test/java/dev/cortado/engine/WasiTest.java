package dev.cortado.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.cortado.runtime.Deadline;
import dev.cortado.runtime.Instance;
import dev.cortado.runtime.Memory;
import dev.cortado.runtime.Trap;
import dev.cortado.runtime.WasmModule;
import dev.cortado.wasi.Wasi;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Makes WASI calls through a guest that does nothing but export its imports. */
class WasiTest {
  private static final int BADF = 8;
  private static final int INVAL = 28;
  private static final int ISDIR = 31;
  private static final int NOENT = 44;
  private static final int NOTSUP = 58;
  private static final int PERM = 63;
  private static final int SPIPE = 70;
  private static final int NOTCAPABLE = 76;
  private static final int ROOT = 3;
  private static final int RESULT = 0;
  private static final int BUFFER = 4_096;
  private static final long READ = 2;
  private static final long READ_WRITE = 66;
  private static final long SEEK = 1 << 2;
  private static final long WRITE = 1 << 6;
  private static final long TRUNCATE = 1 << 19;
  private static final long SET_SIZE = 1 << 22;
  private static final long UNLINK = 1 << 26;

  private static final WasmModule PROXY =
      Wat.compile(
          Stream.of(
                      "path_open:iiiiillii",
                      "path_filestat_get:iiiii",
                      "path_link:iiiiiii",
                      "path_symlink:iiiii",
                      "path_rename:iiiiii",
                      "path_create_directory:iii",
                      "path_unlink_file:iii",
                      "fd_read:iiii",
                      "fd_write:iiii",
                      "fd_readdir:iiili",
                      "fd_close:i",
                      "fd_seek:ilii",
                      "fd_advise:illi",
                      "fd_fdstat_get:ii",
                      "fd_fdstat_set_rights:ill",
                      "path_remove_directory:iii",
                      "path_filestat_set_times:iiiilli",
                      "poll_oneoff:iiii")
                  .map(call -> call.split(":", -1))
                  .map(
                      call ->
                          "(func (export \"%s\") (import \"wasi_snapshot_preview1\" \"%s\") (param %s) (result i32))"
                              .formatted(
                                  call[0],
                                  call[0],
                                  call[1].replace("i", "i32 ").replace("l", "i64 ")))
                  .collect(Collectors.joining())
              + "(memory (export \"memory\") 32)");

  @TempDir Path folder;
  private Wasi wasi;
  private Instance guest;

  private void start(Wasi.Builder grants) {
    wasi = grants.build();
    guest = PROXY.instantiate(wasi.imports());
  }

  @AfterEach
  void close() {
    wasi.close();
  }

  /** Makes a call, with each string as its address and length. */
  private int call(String name, Object... arguments) {
    List<Object> flat = new ArrayList<>();
    for (Object argument : arguments) {
      int address = 256 * (1 + flat.size());
      flat.addAll(
          argument instanceof String text
              ? List.of(address, guest.memory().writeString(address, text))
              : List.of(argument));
    }
    return (Integer) guest.function(name).call(flat.toArray());
  }

  private int open(int directory, String path, int how, long rights) {
    int errno = call("path_open", directory, 1, path, how, rights, -1L, 0, RESULT);
    return errno == 0 ? guest.memory().readInt(RESULT) : -errno;
  }

  private int transfer(String name, int descriptor, int length) {
    guest.memory().writeLong(16, (long) length << 32 | BUFFER);
    int errno = call(name, descriptor, 16, 1, RESULT);
    return errno == 0 ? guest.memory().readInt(RESULT) : -errno;
  }

  private String read(String path) {
    return guest.memory().readString(BUFFER, transfer("fd_read", open(ROOT, path, 0, READ), 100));
  }

  @Test
  void nothingLeadsOutOfAMount() throws IOException {
    Path root = Files.createDirectory(folder.resolve("root"));
    Path secret = Files.writeString(folder.resolve("secret"), "s");
    Files.createSymbolicLink(root.resolve("l"), Path.of("../secret"));
    Files.createSymbolicLink(root.resolve("absolute"), secret);
    Files.createSymbolicLink(root.resolve("up"), Path.of(".."));
    Files.createSymbolicLink(root.resolve("inside"), Path.of("/data/own"));
    Files.createSymbolicLink(root.resolve("through"), Path.of("/data/../secret"));
    Files.writeString(root.resolve("own"), "o");
    start(Wasi.builder().directory("/data", root));
    assertThat(read("inside")).isEqualTo("o");
    for (String path :
        List.of(
            "l",
            "through",
            "absolute",
            "up/secret",
            "../secret",
            "./../root/../secret",
            secret.toString())) {
      assertThat(open(ROOT, path, 0, READ)).as(path).isEqualTo(-PERM);
      assertThat(open(ROOT, path, 9, READ_WRITE)).as(path).isEqualTo(-PERM);
      assertThat(call("path_filestat_get", ROOT, 1, path, BUFFER)).as(path).isEqualTo(PERM);
      assertThat(call("path_link", ROOT, 1, path, ROOT, "copy")).as(path).isEqualTo(PERM);
    }
    assertThat(secret).hasContent("s");
  }

  @Test
  void anOpenDirectoryCannotBeSwappedForALink() throws IOException {
    Path root = Files.createDirectories(folder.resolve("root/d")).getParent();
    Files.writeString(folder.resolve("secret"), "s");
    start(Wasi.builder().directory("/", root));
    int directory = open(ROOT, "d", 2, READ);
    Files.delete(root.resolve("d"));
    assertThat(call("path_symlink", "..", ROOT, "d")).isZero();
    assertThat(open(directory, "secret", 0, READ)).isNegative();
  }

  @Test
  void aReadOnlyMountRefusesEveryChange() throws IOException {
    Path root = Files.createDirectory(folder.resolve("root"));
    Files.writeString(root.resolve("a"), "kept");
    start(
        Wasi.builder()
            .readOnlyDirectory("/", root)
            .directory("/out", Files.createDirectory(folder.resolve("out"))));
    assertThat(read("a")).isEqualTo("kept");
    assertThat(
            List.of(
                -open(ROOT, "a", 0, READ_WRITE),
                -open(ROOT, "a", 8, READ),
                -open(ROOT, "b", 1, READ),
                call("path_unlink_file", ROOT, "a"),
                call("path_create_directory", ROOT, "d"),
                call("path_rename", ROOT, "a", ROOT + 1, "a"),
                call("path_link", ROOT, 0, "a", ROOT + 1, "a")))
        .containsOnly(69);
    assertThat(root.resolve("a")).hasContent("kept");
  }

  @ParameterizedTest
  @ValueSource(strings = {"default", "jimfs", "zip"})
  void filesWorkOnAnyFileSystem(String kind) throws IOException {
    try (FileSystem other =
        kind.equals("zip")
            ? FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", "true"))
            : Jimfs.newFileSystem(Configuration.unix())) {
      Path root = kind.equals("default") ? folder : other.getPath("/");
      start(Wasi.builder().directory("/", root));
      assertThat(call("path_create_directory", ROOT, "d")).isZero();
      for (String name : List.of("d/a", "d/b c", "d/e")) {
        int file = open(ROOT, name, 1, READ_WRITE);
        assertThat(transfer("fd_write", file, guest.memory().writeString(BUFFER, name)))
            .isEqualTo(name.length());
        assertThat(call("fd_close", file)).isZero();
      }
      assertThat(call("path_rename", ROOT, "d/e", ROOT, "d/z")).isZero();
      assertThat(read("d/../d/z")).isEqualTo("d/e");
      int directory = open(ROOT, "d", 2, READ);
      assertThat(list(directory))
          .containsExactly(".", "..", "a", "b c", "z")
          .isEqualTo(list(directory));
      assertThat(root.resolve("d/b c")).hasContent("d/b c");
    }
  }

  /** Reads to the end, with a buffer that holds one entry at a time. */
  private List<String> list(int directory) {
    List<String> names = new ArrayList<>();
    Memory memory = guest.memory();
    for (long cookie = 0;
        call("fd_readdir", directory, BUFFER, 32, cookie, RESULT) == 0
            && memory.readInt(RESULT) > 0;
        cookie = memory.readLong(BUFFER)) {
      names.add(memory.readString(BUFFER + 24, memory.readInt(BUFFER + 16)));
    }
    return names;
  }

  private long rightsOf(int descriptor) {
    assertThat(call("fd_fdstat_get", descriptor, BUFFER)).isZero();
    return guest.memory().readLong(BUFFER + 8);
  }

  @Test
  void aDirectoryHasNoRightsOfAFile() {
    start(Wasi.builder().directory("/", folder));
    assertThat(rightsOf(ROOT) & (SEEK | WRITE | SET_SIZE)).isZero();
    assertThat(open(ROOT, ".", 0, rightsOf(ROOT))).isPositive();
    assertThat(rightsOf(open(ROOT, ".", 2, READ | SEEK))).isEqualTo(READ);
    assertThat(open(ROOT, ".", 2, READ_WRITE)).isEqualTo(-ISDIR);
    assertThat(call("fd_advise", ROOT, 0L, 0L, 0)).isEqualTo(BADF);
  }

  @Test
  void aRightThatWasGivenUpIsGone() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "kept");
    start(Wasi.builder().directory("/", folder));
    long own = rightsOf(ROOT);
    long inherited = guest.memory().readLong(BUFFER + 16);
    assertThat(call("fd_fdstat_set_rights", ROOT, own & ~(TRUNCATE | UNLINK), inherited & ~SEEK))
        .isZero();
    assertThat(
            List.of(
                -open(ROOT, "a", 8, READ),
                call("path_unlink_file", ROOT, "a"),
                call("fd_seek", open(ROOT, "a", 0, READ | SEEK), 1L, 0, RESULT),
                call("fd_fdstat_set_rights", ROOT, own, inherited)))
        .containsOnly(NOTCAPABLE);
    assertThat(call("fd_seek", open(ROOT, "a", 0, READ), 0L, 1, RESULT)).as("only tells").isZero();
    assertThat(read("a")).isEqualTo("kept");
    assertThat(file).hasContent("kept");
  }

  @Test
  void badFlagsAndNamesChangeNothing() throws IOException {
    Files.createDirectory(folder.resolve("d"));
    start(Wasi.builder().directory("/", folder));
    assertThat(
            List.of(
                -open(ROOT, "a", 1 | 16, READ),
                call("path_open", ROOT, 0, "a", 1, READ, 0L, 32, RESULT),
                call("path_filestat_set_times", ROOT, 0, "d", 0L, 0L, 16),
                call("path_remove_directory", ROOT, "d/./"),
                call("path_rename", ROOT, "d/.", ROOT, "e")))
        .containsOnly(INVAL);

    assertThat(folder.toFile().list()).containsExactly("d");
  }

  @Test
  void aPollTellsHowMuchOfAFileIsLeft() throws IOException {
    Files.writeString(folder.resolve("a"), "0123456789");
    start(Wasi.builder().directory("/", folder));
    int file = open(ROOT, "a", 0, READ);
    assertThat(transfer("fd_read", file, 3)).isEqualTo(3);
    guest.memory().writeInt(2_000 + 8, 1);
    guest.memory().writeInt(2_000 + 16, file);
    assertThat(call("poll_oneoff", 2_000, BUFFER, 1, RESULT)).isZero();
    assertThat(guest.memory().readLong(BUFFER + 16)).isEqualTo(7);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aDeviceHasItsType() {
    start(Wasi.builder().readOnlyDirectory("/", Path.of("/dev")));
    assertThat(call("path_filestat_get", ROOT, 0, "null", BUFFER)).isZero();
    assertThat(guest.memory().readLong(BUFFER + 16)).as("a character device").isEqualTo(2);
  }

  private Path namedPipe() throws Exception {
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    return pipe;
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aGuestThatWaitsForANamedPipeHoldsUpNoOther() throws Exception {
    Path pipe = namedPipe();
    start(Wasi.builder().directory("/", folder));
    FutureTask<Integer> opened = new FutureTask<>(() -> open(ROOT, "pipe", 0, READ));
    Thread waiter = new Thread(opened);
    waiter.start();
    while (waiter.getState() != Thread.State.WAITING) {
      Thread.sleep(1);
    }
    try (Wasi otherWasi = Wasi.builder().directory("/", folder).build()) {
      Instance other = PROXY.instantiate(otherWasi.imports());
      other.memory().writeString(0, "ab");
      assertThat(other.function("path_symlink").call(0, 1, ROOT, 1, 1)).isEqualTo(0);
    }
    Files.writeString(pipe, "sent");
    assertThat(guest.memory().readString(BUFFER, transfer("fd_read", opened.get(), 100)))
        .isEqualTo("sent");
    assertThat(call("fd_seek", opened.get(), 0L, 0, RESULT)).isEqualTo(SPIPE);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  @SuppressWarnings("try")
  void noCallHangsOnANamedPipe() throws Exception {
    Path pipe = namedPipe();
    Files.createDirectory(folder.resolve("d"));
    start(Wasi.builder().directory("/", folder));
    assertThat(call("path_filestat_set_times", ROOT, 0, "pipe", 0L, 0L, 2)).isEqualTo(NOTSUP);
    int directory = open(ROOT, "d", 2, READ);
    Files.delete(folder.resolve("d"));
    Files.createLink(folder.resolve("d"), pipe);
    assertThat(call("fd_readdir", directory, BUFFER, 100, 0L, RESULT)).isEqualTo(NOENT);
    try (Deadline deadline = Deadline.after(Duration.ofMillis(30))) {
      assertThat(Wat.trapOf(() -> open(ROOT, "pipe", 0, READ)).kind())
          .isEqualTo(Trap.Kind.DEADLINE_EXCEEDED);
    }
    // Being both ends, this does not wait, and it lets the abandoned open end.
    int both = open(ROOT, "pipe", 0, READ_WRITE);
    assertThat(transfer("fd_write", both, 5)).isEqualTo(5);
  }

  @Test
  void aHugeLengthIsATrapAndNoJavaException() {
    start(Wasi.builder());
    assertThat(Wat.trapOf(() -> transfer("fd_read", 0, 0x8000_0000)).kind())
        .isEqualTo(Trap.Kind.MEMORY_OUT_OF_BOUNDS);
  }

  @Test
  void aSlowPipeGetsEverything() throws Exception {
    Pipe pipe = Pipe.open();
    pipe.sink().configureBlocking(false);
    start(Wasi.builder().stdout(pipe.sink()));
    Future<byte[]> received =
        CompletableFuture.supplyAsync(
            () -> {
              try {
                Thread.sleep(100);
                return Channels.newInputStream(pipe.source()).readAllBytes();
              } catch (IOException | InterruptedException e) {
                throw new AssertionError(e);
              }
            });
    assertThat(transfer("fd_write", 1, 1_000_000)).isEqualTo(1_000_000);
    pipe.sink().close();
    assertThat(received.get()).hasSize(1_000_000);
  }

  @Test
  @SuppressWarnings("try")
  void aDeadlineEndsAWait() throws IOException {
    PipedOutputStream silent = new PipedOutputStream();
    PipedOutputStream unread = new PipedOutputStream(new PipedInputStream());
    start(Wasi.builder().stdin(new PipedInputStream(silent)).stdout(unread));
    guest.memory().writeLong(1_000 + 24, Long.MAX_VALUE);
    for (Runnable blocked :
        List.<Runnable>of(
            () -> transfer("fd_read", 0, 1),
            () -> transfer("fd_write", 1, 100_000),
            () -> call("poll_oneoff", 1_000, BUFFER, 1, RESULT))) {
      try (Deadline deadline = Deadline.after(Duration.ofMillis(30))) {
        assertThat(Wat.trapOf(blocked).kind()).isEqualTo(Trap.Kind.DEADLINE_EXCEEDED);
      }
    }
    silent.write('x');
    silent.close();
    assertThat(transfer("fd_read", 0, 1)).as("what the stopped read was waiting for").isEqualTo(1);
  }
}
