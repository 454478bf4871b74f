package dev.cortado.profile.order;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class BinaryOrderTest {
  private static final int FUNCTIONS = 512;
  private static final int FAMILIES = 128;
  private static final int FUNCTION_BYTES = 400;

  private final byte[][] code = new byte[FUNCTIONS][FUNCTION_BYTES];
  private final BinaryOrder binary;

  /** Functions of a family differ in a byte, and start further apart than gzip looks back. */
  BinaryOrderTest() {
    Map<String, ByteBuffer> functions = new LinkedHashMap<>();
    for (int function = 0; function < FUNCTIONS; function++) {
      new Random(function % FAMILIES).nextBytes(code[function]);
      code[function][function % FUNCTION_BYTES]++;
      functions.put("f" + function, ByteBuffer.wrap(code[function]));
    }
    TemporalProfile.Trace trace = new TemporalProfile.Trace(new int[] {1, 0}, 1);
    binary = new BinaryOrder(new TemporalProfile(List.of("f0", "f1"), List.of(trace)), functions);
  }

  private int zippedSize(int[] order) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      for (int function : order) {
        out.write(code[function]);
      }
    }
    return zipped.size();
  }

  @Test
  void withoutAWeightOnlyTracedFunctionsAreOrdered() {
    assertThat(binary.order(0)).containsExactly(1, 0);
  }

  @Test
  void aWeightBringsSimilarCodeTogether() throws IOException {
    int[] original = IntStream.range(0, FUNCTIONS).toArray();
    int[] order = binary.order(1000);
    assertThat(order).containsExactlyInAnyOrder(original);
    assertThat(zippedSize(order)).isLessThan(zippedSize(original) / 2);
  }

  @Test
  void theOrderIsTheSameForAnyNumberOfThreads() throws ExecutionException, InterruptedException {
    int[] expected = binary.order(1);
    for (int threads : new int[] {1, 4}) {
      ForkJoinPool pool = new ForkJoinPool(threads);
      try {
        assertThat(pool.submit(() -> binary.order(1)).get()).isEqualTo(expected);
      } finally {
        pool.shutdown();
      }
    }
  }
}
