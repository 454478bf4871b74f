package dev.cortado.graph;

/**
 * MT19937, as C++'s {@code std::mt19937}. The state is made as it is needed, since most bisections
 * are small and draw only a few numbers.
 */
final class MersenneTwister {
  private static final int WORDS = 624;
  private static final int MIDDLE = 397;

  private final int[] state = new int[WORDS];
  private int seeded = 1;
  private int next;

  MersenneTwister(int seed) {
    state[0] = seed;
  }

  /** A number from 0 to 1. */
  float nextFloat() {
    for (; seeded < Math.min(WORDS, next + MIDDLE + 1); seeded++) {
      state[seeded] = 1812433253 * (state[seeded - 1] ^ state[seeded - 1] >>> 30) + seeded;
    }
    int joined = state[next] & 0x8000_0000 | state[(next + 1) % WORDS] & 0x7FFF_FFFF;
    int word = state[(next + MIDDLE) % WORDS] ^ joined >>> 1 ^ -(joined & 1) & 0x9908_B0DF;
    state[next] = word;
    next = (next + 1) % WORDS;
    word ^= word >>> 11;
    word ^= word << 7 & 0x9D2C_5680;
    word ^= word << 15 & 0xEFC6_0000;
    return (float) Integer.toUnsignedLong(word ^ word >>> 18) / 0x1p32f;
  }
}
