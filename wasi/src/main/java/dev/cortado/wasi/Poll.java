package dev.cortado.wasi;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;

/** One call of {@code poll_oneoff}. */
final class Poll {
  static final int SUBSCRIPTION_BYTES = 48;
  static final int EVENT_BYTES = 32;

  private static final int CLOCK = 0;
  private static final int READ = 1;
  private static final int WRITE = 2;
  private static final int ABSOLUTE_TIME = 1;

  /** How often to look at a stream that is not ready. */
  private static final long STREAM_NANOS = 1_000_000;

  private final ProcessCalls clocks;
  private final OpenFiles files;
  private final long started = System.nanoTime();

  Poll(ProcessCalls clocks, OpenFiles files) {
    this.clocks = clocks;
    this.files = files;
  }

  /** Waits until something is ready, writes the events, and returns their number. */
  int await(ByteBuffer subscriptions, ByteBuffer events) throws IOException, InterruptedException {
    Errno.require(subscriptions.hasRemaining(), Errno.INVAL);
    while (true) {
      long sleep = Long.MAX_VALUE;
      for (int at = 0; at < subscriptions.limit(); at += SUBSCRIPTION_BYTES) {
        int type = subscriptions.get(at + 8);
        Errno.require(type >= CLOCK && type <= WRITE, Errno.INVAL);
        int errno = 0;
        long wait = 0;
        long bytes = 0;
        try {
          if (type == CLOCK) {
            wait = timeLeft(subscriptions, at);
          } else {
            OpenFile file = files.get(subscriptions.getInt(at + 16));
            file.requireKept(Rights.POLL);
            wait = file.isReady(type == READ) ? 0 : STREAM_NANOS;
            bytes = type == READ ? file.available() : 1;
          }
        } catch (IOException e) {
          errno = Errno.of(e);
        }
        if (wait <= 0) {
          ByteBuffer event = Arguments.structure(EVENT_BYTES);
          event
              .putLong(0, subscriptions.getLong(at))
              .putShort(8, (short) errno)
              .put(10, (byte) type);
          events.put(event.putLong(16, bytes));
        }
        sleep = Math.min(sleep, wait);
      }
      if (events.position() > 0) {
        return events.position() / EVENT_BYTES;
      }
      LockSupport.parkNanos(sleep);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
  }

  private long timeLeft(ByteBuffer subscriptions, int at) throws Errno {
    long now = clocks.now(subscriptions.getInt(at + 16));
    long timeout = subscriptions.getLong(at + 24);
    boolean isAbsolute = (subscriptions.getShort(at + 40) & ABSOLUTE_TIME) != 0;
    return timeout < 0
        ? Long.MAX_VALUE
        : timeout - (isAbsolute ? now : System.nanoTime() - started);
  }
}
