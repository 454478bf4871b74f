package dev.cortado.wasi;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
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
    rights = ALL_RIGHTS & ~(RIGHTS_TO_SEEK | RIGHT_TO_READ | RIGHT_TO_WRITE) | right;
  }

  @Override
  FileStatus status() {
    return FileStatus.ofStream(isTerminal);
  }

  private static <T> T await(Future<T> work) throws IOException, InterruptedException {
    try {
      return work.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException hostFault) {
        throw hostFault;
      }
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }

  /** Starts on first use, and its threads end when idle. */
  private static final class Workers implements ThreadFactory {
    static final ExecutorService POOL = Executors.newCachedThreadPool(new Workers());

    @Override
    public Thread newThread(Runnable work) {
      Thread thread = new Thread(null, work, "cortado-wasi", 0, false);
      thread.setDaemon(true);
      thread.setContextClassLoader(null);
      return thread;
    }
  }

  static final class Input extends StandardStream implements Callable<ByteBuffer> {
    private final InputStream stream;

    /** A read that is under way, or whose bytes are not all taken. It outlives an interrupt. */
    private @Nullable Future<ByteBuffer> pending;

    private volatile int wanted = 1;

    Input(InputStream stream, boolean isTerminal) {
      super(RIGHT_TO_READ, isTerminal);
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
        pending = Workers.POOL.submit(this);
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
      ByteBuffer arrived = await(pending());
      int count = Math.min(arrived.remaining(), target.remaining());
      arrived.get(target.array(), target.arrayOffset() + target.position(), count);
      pending = arrived.hasRemaining() ? pending : null;
      return count;
    }
  }

  static final class Output extends StandardStream {
    private final Sink sink;

    Output(Sink sink, boolean isTerminal) {
      super(RIGHT_TO_WRITE, isTerminal);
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
          await(Workers.POOL.submit(new Write(stream, copy)));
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
