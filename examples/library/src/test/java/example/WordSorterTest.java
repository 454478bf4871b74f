package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class WordSorterTest {
  @Test
  void sortsWords() {
    assertEquals(
        List.of("café", "milk", "some", "with"), WordSorter.sortedWords("some café, with milk."));
  }
}
