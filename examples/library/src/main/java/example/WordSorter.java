package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cortado.wasi.Wasi;
import java.util.ArrayList;
import java.util.List;

/** Sorts words with a C library. The plugin makes the class {@code Words} from words.wasm. */
public final class WordSorter {
  private WordSorter() {}

  public static List<String> sortedWords(String text) {
    List<String> found = new ArrayList<>();
    Words.Host callback = (instance, word) -> found.add(instance.memory().readCString(word));
    try (Wasi wasi = Wasi.builder().build()) {
      Words words = new Words(callback, wasi.imports());
      int address = words.malloc(text.getBytes(UTF_8).length + 1);
      words.memory().writeCString(address, text);
      words.eachWord(address);
      words.free(address);
    }
    return found;
  }
}
