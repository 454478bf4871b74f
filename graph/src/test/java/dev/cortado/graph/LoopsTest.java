package dev.cortado.graph;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LoopsTest {
  @Test
  void onlyTheLoopWithASecondEntryIsIrreducible() {
    // Blocks 1 and 2 are a loop that is entered at both, and block 3 is a plain one.
    Loops loops = Loops.of(FlowGraph.of(new int[][] {{1, 2}, {2}, {1, 3}, {3, 4}, {}}));
    assertThat(loops.innermost(1)).isEqualTo(loops.innermost(2));
    assertThat(loops.isIrreducible(loops.innermost(1))).isTrue();
    assertThat(loops.isHeader(3)).isTrue();
    assertThat(loops.isIrreducible(3)).isFalse();
    assertThat(loops.areReducible()).isFalse();
  }
}
