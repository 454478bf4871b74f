package dev.cortado.graph;

/**
 * A sea of nodes {@code 0..size-1} as the scheduler sees it: some are pinned to a block, and the
 * rest float. Memory order and traps are respected by pinning, or by making them inputs.
 */
public interface NodeGraph {
  /** What {@link #pinnedBlock} says of a node that the scheduler may place. */
  int FLOATING = -1;

  /** The number of nodes. */
  int size();

  /** The reachable block that the node must be in, or {@link #FLOATING}. */
  int pinnedBlock(int node);

  /** How many inputs the node has. */
  int inputCount(int node);

  /** An input of the node, or a negative number for one that needs no place. */
  int input(int node, int index);

  /** Where a pinned node needs an input. A phi needs each at the end of a predecessor. */
  default int useBlock(int node, int index) {
    return pinnedBlock(node);
  }

  /** Whether a floating node may rise above its uses. Cheap ones are not worth a long life. */
  default boolean mayHoist(int node) {
    return true;
  }
}
