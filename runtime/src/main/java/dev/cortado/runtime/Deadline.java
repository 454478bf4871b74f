package dev.cortado.runtime;

import dev.cortado.runtime.v1.GuestThread;
import java.time.Duration;

/**
 * Stops the guest calls of this thread once a time has passed, with {@link
 * Trap.Kind#DEADLINE_EXCEEDED}.
 *
 * <pre>{@code
 * try (Deadline deadline = Deadline.after(Duration.ofSeconds(1))) {
 *   plugin.run();
 * }
 * }</pre>
 *
 * <p>It works by interrupting the thread, so it also ends a wait in a host function. Closing it
 * takes that interrupt back. Deadlines nest, and the earliest counts.
 */
public interface Deadline extends AutoCloseable {
  /** Starts a deadline for the current thread. */
  static Deadline after(Duration duration) {
    return GuestThread.current().startDeadline(duration);
  }

  /** Ends the deadline. Call it on the thread that started it. */
  @Override
  void close();
}
