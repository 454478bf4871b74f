package dev.cortado.compiler.ir;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** New blocks, to be put next to existing ones all at once. */
public final class Placements {
  private final Map<Block, List<Block>> before = new IdentityHashMap<>();
  private final Map<Block, List<Block>> after = new IdentityHashMap<>();

  /** Puts {@code block} before an existing one, and after those put there earlier. */
  public void before(Block existing, Block block) {
    before.computeIfAbsent(existing, unused -> new ArrayList<>()).add(block);
  }

  /** Puts {@code block} after an existing one, and after those put there earlier. */
  public void after(Block existing, Block block) {
    after.computeIfAbsent(existing, unused -> new ArrayList<>()).add(block);
  }

  /** Inserts the blocks. The graph then needs relinking. */
  public void applyTo(Graph graph) {
    List<Block> existing = List.copyOf(graph.blocks);
    graph.blocks.clear();
    for (Block block : existing) {
      graph.blocks.addAll(before.getOrDefault(block, List.of()));
      graph.blocks.add(block);
      graph.blocks.addAll(after.getOrDefault(block, List.of()));
    }
  }
}
