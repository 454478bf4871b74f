package dev.cortado.wasi;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;

/** Threads for work that blocks and ignores interrupts. They start on demand and end when idle. */
final class Workers implements ThreadFactory {
  private static final ExecutorService POOL = Executors.newCachedThreadPool(new Workers());

  private Workers() {}

  static <T> Future<T> start(Callable<T> work) {
    return POOL.submit(work);
  }

  /** Waits in a way that can be stopped. The work goes on regardless. */
  static <T> T await(Future<T> work) throws IOException, InterruptedException {
    try {
      return work.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException hostFault) {
        throw hostFault;
      }
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }

  @Override
  public Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "cortado-wasi", 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    return thread;
  }
}
