package dev.cortado.wasi;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Standard input, output or error. A Java stream ignores interrupts while it blocks, so work that
 * may block is done by another thread, and the guest's thread waits for it in a way that can be
 * stopped.
 */
abstract class StandardStream extends OpenFile {
  private static final int MAX_TRANSFER = 1 << 16;

  private final boolean isTerminal;

  private StandardStream(long right, boolean isTerminal) {
    this.isTerminal = isTerminal;
    rights = Rights.ALL & ~(Rights.SEEK | Rights.TELL | Rights.READ | Rights.WRITE) | right;
  }

  @Override
  FileStatus status() {
    return FileStatus.ofStream(isTerminal);
  }

  static final class Input extends StandardStream implements Callable<ByteBuffer> {
    private final InputStream stream;

    /** A read that is under way, or whose bytes are not all taken. It outlives an interrupt. */
    private @Nullable Future<ByteBuffer> pending;

    private volatile int wanted = 1;

    Input(InputStream stream, boolean isTerminal) {
      super(Rights.READ, isTerminal);
      this.stream = stream;
    }

    @Override
    public ByteBuffer call() throws IOException {
      byte[] bytes = new byte[wanted];
      return ByteBuffer.wrap(bytes, 0, Math.max(0, stream.read(bytes)));
    }

    private boolean canReadAtOnce() throws IOException {
      return pending == null && (stream instanceof ByteArrayInputStream || stream.available() > 0);
    }

    private Future<ByteBuffer> pending() {
      if (pending == null) {
        pending = Workers.start(this);
      }
      return pending;
    }

    @Override
    boolean isReady(boolean toRead) throws IOException {
      return !toRead || canReadAtOnce() || pending().isDone();
    }

    @Override
    int read(ByteBuffer target) throws IOException, InterruptedException {
      wanted = Math.min(target.remaining(), MAX_TRANSFER);
      if (canReadAtOnce()) {
        int ready = Math.min(target.remaining(), Math.max(1, stream.available()));
        return Math.max(
            0, stream.read(target.array(), target.arrayOffset() + target.position(), ready));
      }
      Errno.require((flags & NONBLOCK) == 0 || pending().isDone(), Errno.AGAIN);
      ByteBuffer arrived = Workers.await(pending());
      int count = Math.min(arrived.remaining(), target.remaining());
      arrived.get(target.array(), target.arrayOffset() + target.position(), count);
      pending = arrived.hasRemaining() ? pending : null;
      return count;
    }
  }

  static final class Output extends StandardStream {
    private final Sink sink;

    Output(Sink sink, boolean isTerminal) {
      super(Rights.WRITE, isTerminal);
      this.sink = sink;
    }

    @Override
    void write(ByteBuffer source) throws IOException, InterruptedException {
      WritableByteChannel channel = sink.channel();
      OutputStream stream = sink.stream();
      if (channel != null) {
        RegularFile.writeFully(channel, source);
      } else if (stream instanceof ByteArrayOutputStream) {
        stream.write(source.array(), source.arrayOffset() + source.position(), source.remaining());
      } else {
        while (stream != null && source.hasRemaining()) {
          byte[] copy = new byte[Math.min(source.remaining(), MAX_TRANSFER)];
          source.get(copy);
          Workers.await(Workers.start(new Write(stream, copy)));
        }
      }
    }

    private record Write(OutputStream stream, byte[] bytes) implements Callable<Integer> {
      @Override
      public Integer call() throws IOException {
        stream.write(bytes);
        stream.flush();
        return bytes.length;
      }
    }
  }
}
