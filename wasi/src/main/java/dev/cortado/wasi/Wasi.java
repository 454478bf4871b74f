package dev.cortado.wasi;

import dev.cortado.runtime.Imports;
import dev.cortado.runtime.WasmModule;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * WASI preview 1, without sockets, for one instance. A guest sees only what it is granted here: by
 * default no arguments, no environment, no files, and empty standard streams.
 *
 * <pre>{@code
 * try (Wasi wasi = Wasi.builder().inheritStreams().directory("/data", Path.of("data")).build()) {
 *   int status = wasi.run(module);                      // a command
 *   Instance library = module.instantiate(wasi.imports());  // or a reactor
 * }
 * }</pre>
 */
public final class Wasi implements AutoCloseable {
  private final SystemCalls calls;

  private Wasi(Builder builder) {
    calls = new SystemCalls(builder);
  }

  /** Starts with nothing granted. */
  public static Builder builder() {
    return new Builder();
  }

  /** The imports of {@code wasi_snapshot_preview1}, to which others can be added. */
  public Imports imports() {
    return Imports.NONE.with(calls);
  }

  /** Instantiates a command, runs it, and returns its exit status. */
  public int run(WasmModule command) {
    try {
      command.instantiate(imports()).function("_start").call();
      return 0;
    } catch (WasiExit exit) {
      return exit.status();
    }
  }

  /** Closes the files that the guest left open. The standard streams stay open. */
  @Override
  public void close() {
    calls.close();
  }

  /** What to grant. One builder can make a {@link Wasi} for each of many instances. */
  public static final class Builder {
    record Mount(String guest, Path host, boolean writable) {}

    final List<String> arguments = new ArrayList<>();
    final Map<String, String> environment = new LinkedHashMap<>();
    final List<Mount> mounts = new ArrayList<>();
    final BitSet terminals = new BitSet();
    InputStream stdin = new ByteArrayInputStream(new byte[0]);
    Sink stdout = Sink.NOWHERE;
    Sink stderr = Sink.NOWHERE;

    private Builder() {}

    /** Adds arguments. The first is the program's name. */
    public Builder arguments(List<String> more) {
      for (String argument : more) {
        arguments.add(withoutNul(argument));
      }
      return this;
    }

    /** Sets an environment variable. */
    public Builder environment(String name, String value) {
      if (name.isEmpty() || name.contains("=")) {
        throw new IllegalArgumentException("'" + name + "' cannot name an environment variable");
      }
      environment.put(withoutNul(name), withoutNul(value));
      return this;
    }

    private static String withoutNul(String text) {
      if (text.indexOf(0) >= 0) {
        throw new IllegalArgumentException("an argument or variable cannot hold a NUL character");
      }
      return text;
    }

    /**
     * Lets the guest read and write below a directory of any file system, under the name {@code
     * guest}.
     */
    public Builder directory(String guest, Path host) {
      mounts.add(new Mount(guest, host, true));
      return this;
    }

    /** Lets the guest read below a directory, and change nothing there. */
    public Builder readOnlyDirectory(String guest, Path host) {
      mounts.add(new Mount(guest, host, false));
      return this;
    }

    /** Sets standard input. */
    public Builder stdin(InputStream stream) {
      stdin = stream;
      return this;
    }

    /** Sets standard output. Each write of the guest's is flushed. */
    public Builder stdout(OutputStream stream) {
      stdout = new Sink(stream, null);
      return this;
    }

    /** Sets standard output to a channel, which saves a hand-over between threads on each write. */
    public Builder stdout(WritableByteChannel channel) {
      stdout = new Sink(null, channel);
      return this;
    }

    /** Sets standard error. */
    public Builder stderr(OutputStream stream) {
      stderr = new Sink(stream, null);
      return this;
    }

    /** Sets standard error to a channel. */
    public Builder stderr(WritableByteChannel channel) {
      stderr = new Sink(null, channel);
      return this;
    }

    /** Uses this process's three standard streams. */
    public Builder inheritStreams() {
      return stdin(System.in).stdout(System.out).stderr(System.err);
    }

    /** Tells the guest that standard stream 0, 1 or 2 is a terminal. */
    public Builder terminal(int stream) {
      terminals.set(Objects.checkIndex(stream, 3));
      return this;
    }

    /**
     * Opens the directories.
     *
     * @throws java.io.UncheckedIOException if one is missing or is no directory
     */
    public Wasi build() {
      return new Wasi(this);
    }
  }
}
