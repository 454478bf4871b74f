package dev.cortado.profile;

/** The flat and cumulative weight of each function, which trimming a graph does not change. */
final class FunctionWeights {
  final Frames frames;
  final int sampleIndex;
  final long[] flat;
  final long[] cumulative;
  long total;

  /** The last sample, from 1, that each function was counted in. Recursion counts once. */
  private final int[] lastSample;

  FunctionWeights(Frames frames, int sampleIndex) {
    this.frames = frames;
    this.sampleIndex = sampleIndex;
    flat = new long[frames.names.size()];
    cumulative = new long[flat.length];
    lastSample = new int[flat.length];
    int number = 0;
    for (Profile.Sample sample : frames.profile.samples()) {
      add(++number, frames.stack(sample), sample.values()[sampleIndex]);
    }
  }

  private void add(int sample, int[] stack, long weight) {
    total += Math.abs(weight);
    if (weight == 0 || stack.length == 0) {
      return;
    }
    flat[frames.byLocation[stack[0]][0]] += weight;
    for (int location : stack) {
      for (int function : frames.byLocation[location]) {
        if (lastSample[function] != sample) {
          lastSample[function] = sample;
          cumulative[function] += weight;
        }
      }
    }
  }
}
