package dev.cortado.graph;

import java.util.Arrays;

/** Union-find with path halving, where the caller chooses each set's representative. */
public final class DisjointSets {
  private final int[] parent;

  /** Starts with each of {@code 0..size-1} in a set of its own. */
  public DisjointSets(int size) {
    parent = new int[size];
    Arrays.setAll(parent, i -> i);
  }

  /** The representative of the element's set. */
  public int find(int element) {
    int at = element;
    while (parent[at] != at) {
      parent[at] = parent[parent[at]];
      at = parent[at];
    }
    return at;
  }

  /** Merges the sets of two representatives into one that {@code survivor} represents. */
  public void attach(int absorbed, int survivor) {
    parent[absorbed] = survivor;
  }
}
