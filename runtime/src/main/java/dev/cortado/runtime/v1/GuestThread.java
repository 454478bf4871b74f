package dev.cortado.runtime.v1;

import dev.cortado.runtime.Deadline;
import dev.cortado.runtime.Trap;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A thread that calls guests, as the {@link Cancellation} watchdog sees it. */
public final class GuestThread {
  private static final long NEVER = Long.MAX_VALUE;
  private static final long EPOCH = System.nanoTime();
  private static final Duration LONGEST = Duration.ofDays(100 * 365);
  private static final ThreadLocal<GuestThread> CURRENT = new ThreadLocal<>();

  /** Stands in until an instance is first called. */
  static final GuestThread NOBODY = new GuestThread(null);

  final @Nullable Thread thread;

  /** How many guest calls are under way. The watchdog's racy reads only need to see it soon. */
  int depth;

  private long deadline = NEVER;
  private boolean interruptedByDeadline;

  private GuestThread(@Nullable Thread thread) {
    this.thread = thread;
  }

  /** The record of the current thread, which is watched from now until it ends. */
  public static GuestThread current() {
    GuestThread current = CURRENT.get();
    if (current == null) {
      current = new GuestThread(Thread.currentThread());
      Cancellation.watch(current);
      CURRENT.set(current);
    }
    return current;
  }

  private static long now() {
    return System.nanoTime() - EPOCH;
  }

  /** See {@link Deadline#after}. */
  public synchronized Deadline startDeadline(Duration duration) {
    long outer = deadline;
    if (duration.compareTo(LONGEST) < 0) {
      deadline = Math.min(outer, now() + (duration.isNegative() ? 0 : duration.toNanos()));
    }
    return new Deadline() {
      private boolean closed;

      @Override
      public void close() {
        if (!closed) {
          closed = true;
          restoreDeadline(outer);
        }
      }
    };
  }

  private synchronized void restoreDeadline(long outer) {
    deadline = outer;
    if (interruptedByDeadline && now() < outer) {
      interruptedByDeadline = false;
      Thread.interrupted();
    }
  }

  /** Enforces the deadline, and returns whether a guest call is waiting to be stopped. */
  synchronized boolean needsStopping() {
    if (thread == null) {
      return false;
    }
    if (now() >= deadline && !thread.isInterrupted()) {
      interruptedByDeadline = true;
      thread.interrupt();
    }
    return depth > 0 && thread.isInterrupted();
  }

  synchronized Trap.Kind reasonToStop() {
    return now() >= deadline ? Trap.Kind.DEADLINE_EXCEEDED : Trap.Kind.INTERRUPTED;
  }
}
