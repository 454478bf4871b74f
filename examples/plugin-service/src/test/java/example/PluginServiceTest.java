package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.InputStream;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class PluginServiceTest {
  @Test
  void aBadRequestHarmsNoOther() throws Exception {
    try (InputStream wasm = getClass().getResourceAsStream("/plugin.wasm");
        PluginService service = new PluginService(wasm.readAllBytes())) {
      Future<String> endless = service.submit(-1);
      assertEquals("ok: 64", service.submit(-2).get());
      assertEquals("failed: out of bounds memory access", service.submit(-3).get());
      assertEquals("ok: 49", service.submit(7).get());
      assertEquals("failed: deadline exceeded", endless.get());
    }
  }
}
