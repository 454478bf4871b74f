package dev.cortado.runtime.v1;

import dev.cortado.runtime.Trap;
import java.lang.invoke.MutableCallSite;
import java.util.ArrayList;
import java.util.List;

/**
 * Stops guests whose thread is interrupted, at no cost to those whose thread is not.
 *
 * <p>Compiled code polls in every loop, but a poll is a test of a call site's target, which the JIT
 * folds to nothing. A watchdog thread looks for interrupted guests. When it finds one it changes
 * the target, the JVM discards the code that assumed otherwise, and polls begin to read the
 * interrupt status. They go on doing so until a minute has passed without a stop, so that a service
 * with frequent timeouts does not recompile for each.
 */
public final class Cancellation implements Runnable {
  private static final long PERIOD_MILLIS = 20;
  private static final long QUIET_NANOS = 60_000_000_000L;

  private static final MutableCallSite ALERT = new MutableCallSite(Switches.OFF);

  private static final List<GuestThread> WATCHED = new ArrayList<>();

  private Cancellation() {}

  /** Traps if the current thread has been asked to stop. */
  public static void poll() {
    if (ALERT.getTarget() != Switches.OFF) {
      stopIfInterrupted();
    }
  }

  /** Traps at once if the current thread is interrupted. The status stays set. */
  public static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw stopped();
    }
  }

  /** The trap for the current thread, which was found interrupted. */
  public static Trap stopped() {
    return new Trap(GuestThread.current().reasonToStop());
  }

  static void watch(GuestThread guest) {
    synchronized (WATCHED) {
      if (WATCHED.isEmpty()) {
        Thread watchdog = new Thread(null, new Cancellation(), "cortado-watchdog", 0, false);
        watchdog.setDaemon(true);
        watchdog.setContextClassLoader(null);
        watchdog.start();
      }
      WATCHED.add(guest);
    }
  }

  /** The watchdog, which ends when the last watched thread has. */
  @Override
  public void run() {
    long lastStop = System.nanoTime();
    while (true) {
      try {
        Thread.sleep(PERIOD_MILLIS);
      } catch (InterruptedException e) {
        // Guests must stay stoppable, whoever interrupts every thread in sight.
      }
      synchronized (WATCHED) {
        if (sweep()) {
          lastStop = System.nanoTime();
          Switches.set(ALERT, Switches.ON);
        } else if (System.nanoTime() - lastStop > QUIET_NANOS) {
          Switches.set(ALERT, Switches.OFF);
        }
        if (WATCHED.isEmpty()) {
          return;
        }
      }
    }
  }

  /** Forgets threads that have ended, and returns whether any other needs stopping. */
  private static boolean sweep() {
    boolean anyToStop = false;
    for (int i = WATCHED.size() - 1; i >= 0; i--) {
      GuestThread guest = WATCHED.get(i);
      if (guest.thread != null && guest.thread.isAlive()) {
        anyToStop |= guest.needsStopping();
      } else {
        WATCHED.set(i, WATCHED.get(WATCHED.size() - 1));
        WATCHED.remove(WATCHED.size() - 1);
      }
    }
    return anyToStop;
  }
}
