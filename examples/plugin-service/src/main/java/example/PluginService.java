package example;

import dev.cortado.engine.Cortado;
import dev.cortado.runtime.Deadline;
import dev.cortado.runtime.GuestException;
import dev.cortado.runtime.Imports;
import dev.cortado.runtime.Limits;
import dev.cortado.runtime.Trap;
import dev.cortado.runtime.WasmModule;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Serves requests with a plug-in that it does not trust: a fresh, limited instance for each. */
public final class PluginService implements AutoCloseable {
  private static final Limits LIMITS =
      Limits.DEFAULT.withMemoryBytes(4 << 20).withTableElements(10_000);

  private final ExecutorService pool = Executors.newFixedThreadPool(4);
  private final WasmModule plugin;

  public PluginService(byte[] wasm) throws IOException {
    plugin = Cortado.create().compile(wasm);
  }

  public Future<String> submit(int request) {
    return pool.submit(() -> handle(request));
  }

  private String handle(int request) {
    try (Deadline deadline = Deadline.after(Duration.ofSeconds(1))) {
      return "ok: " + plugin.instantiate(Imports.NONE, LIMITS).function("handle").call(request);
    } catch (Trap | GuestException failure) {
      return "failed: " + failure.getMessage();
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
