package dev.cortado.profile.order;

import dev.cortado.graph.DisjointSets;

/** Joins functions that usually follow each other, in time linear in the length of all traces. */
final class Neighbours {
  /** Two functions are joined if one follows the other in this share of the traces of each. */
  private static final double ENOUGH = 0.6;

  /** The weight of the traces that each function is in. */
  private final double[] presence;

  /**
   * Adjacent calls are listed under the lower function f, at {@code [starts[f], starts[f + 1])}.
   */
  private final int[] starts;

  private final int[] partners;
  private final double[] weights;

  private Neighbours(TemporalProfile profile) {
    presence = new double[profile.names().size()];
    starts = new int[presence.length + 1];
    for (TemporalProfile.Trace trace : profile.traces()) {
      count(trace.functions(), (double) trace.weight());
    }
    for (int function = 0; function < presence.length; function++) {
      starts[function + 1] += starts[function];
    }
    partners = new int[starts[presence.length]];
    weights = new double[partners.length];
    for (TemporalProfile.Trace trace : profile.traces()) {
      list(trace.functions(), (double) trace.weight());
    }
  }

  static DisjointSets join(TemporalProfile profile) {
    Neighbours neighbours = new Neighbours(profile);
    double[] together = new double[profile.names().size()];
    DisjointSets joined = new DisjointSets(together.length);
    for (int function = 0; function < together.length; function++) {
      neighbours.joinPartners(function, together, joined);
    }
    return joined;
  }

  private void count(int[] calls, double weight) {
    for (int time = 0; time < calls.length; time++) {
      presence[calls[time]] += weight;
      if (time > 0) {
        starts[Math.min(calls[time - 1], calls[time])]++;
      }
    }
  }

  /** Fills each list from its end, which leaves {@link #starts} at the starts. */
  private void list(int[] calls, double weight) {
    for (int time = 1; time < calls.length; time++) {
      int at = --starts[Math.min(calls[time - 1], calls[time])];
      partners[at] = Math.max(calls[time - 1], calls[time]);
      weights[at] = weight;
    }
  }

  /** Sums in {@code together}, which is all zeros before and after. */
  private void joinPartners(int function, double[] together, DisjointSets joined) {
    for (int at = starts[function]; at < starts[function + 1]; at++) {
      together[partners[at]] += weights[at];
    }
    for (int at = starts[function]; at < starts[function + 1]; at++) {
      int partner = partners[at];
      if (together[partner] > ENOUGH * Math.max(presence[function], presence[partner])) {
        joined.attach(joined.find(partner), joined.find(function));
      }
      together[partner] = 0;
    }
  }
}
