package dev.cortado.viewer.page;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One graph as the page's script reads it, from JSON.
 *
 * @param clustered where the blocks are when they hold their nodes as boxes
 * @param controlFlow where the blocks are when they list their nodes
 * @param sea where the nodes are without blocks, or null to leave them where the blocks put them
 */
record Sheet(
    String group,
    String title,
    List<Node> nodes,
    List<Block> blocks,
    @Nullable Layout clustered,
    Layout controlFlow,
    @Nullable Layout sea) {
  /**
   * A node.
   *
   * @param inputs indices of nodes
   * @param box where it is within its block
   */
  record Node(
      int id,
      String label,
      String kind,
      int block,
      int[] inputs,
      int[] box,
      Map<String, String> properties) {}

  /**
   * A block, or a function of a profile.
   *
   * @param heat from 0 to 1
   * @param lines what a function shows in place of nodes
   */
  record Block(
      String name,
      String caption,
      double heat,
      int[] nodes,
      List<String> lines,
      List<Edge> edges) {}

  /** An edge to the block at an index, with a share from 0 to 1. */
  record Edge(int target, String label, double share, boolean isDotted) {}

  // The page's font is monospaced, with these sizes.
  static final double CHARACTER_WIDTH = 6.7;
  static final int LINE_HEIGHT = 14;
  static final int HEADER_HEIGHT = 22;

  static int widthOf(String text) {
    return (int) (CHARACTER_WIDTH * text.length()) + 14;
  }

  static String shortened(String text, int length) {
    return text.length() <= length ? text : text.substring(0, length - 1) + "…";
  }

  static Layout layOut(List<Block> blocks, List<int[]> sizes) {
    return Layout.of(
        sizes,
        IntStream.range(0, blocks.size())
            .boxed()
            .flatMap(
                source ->
                    blocks.get(source).edges().stream()
                        .map(edge -> new int[] {source, edge.target()}))
            .toList());
  }

  /** The size of a block that lists lines below its header. */
  static int[] listSize(Block block, List<String> lines) {
    int width =
        Stream.concat(Stream.of(block.name() + "  " + block.caption()), lines.stream())
            .mapToInt(Sheet::widthOf)
            .max()
            .orElseThrow();
    return new int[] {width, HEADER_HEIGHT + LINE_HEIGHT * lines.size() + 4};
  }
}
