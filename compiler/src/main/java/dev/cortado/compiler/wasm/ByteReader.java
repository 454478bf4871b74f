package dev.cortado.compiler.wasm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** A cursor over part of a module that reads the binary format's primitives. */
final class ByteReader {
  private final byte[] bytes;
  private final int end;
  private int position;

  ByteReader(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.position = start;
    this.end = end;
  }

  int position() {
    return position;
  }

  int end() {
    return end;
  }

  boolean hasMore() {
    return position < end;
  }

  void seek(int position) {
    this.position = position;
  }

  InvalidModuleException error(String reason) {
    return new InvalidModuleException(position, reason);
  }

  int peek() {
    if (position >= end) {
      throw error("unexpected end");
    }
    return bytes[position] & 0xFF;
  }

  int u8() {
    int value = peek();
    position++;
    return value;
  }

  /** Consumes the next byte if it has the given value. */
  boolean accept(int value) {
    boolean found = peek() == value;
    position += found ? 1 : 0;
    return found;
  }

  /** A byte that must be below {@code bound}. */
  int flags(int bound, String what) {
    if (peek() >= bound) {
      throw error("malformed " + what);
    }
    return u8();
  }

  /** An unsigned 32-bit number. Those too big for an int are too big for any index or size. */
  int u32() {
    return peek() < 0x80 ? u8() : (int) Math.min(leb(32, false), Integer.MAX_VALUE);
  }

  long u64() {
    return leb(64, false);
  }

  long signed(int bits) {
    return leb(bits, true);
  }

  private long leb(int bits, boolean signed) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = u8();
      value |= (long) (next & 0x7F) << shift;
      int bitsLeft = bits - shift;
      if (bitsLeft <= 7) {
        if (next >= 0x80) {
          throw error("integer representation too long");
        }
        int excess = signed ? next << 25 >> 25 >> (bitsLeft - 1) : next >> bitsLeft;
        if (excess != 0 && excess != -1) {
          throw error("integer too large");
        }
      }
      if (next < 0x80) {
        int unused = Math.max(0, 64 - shift - 7);
        return signed ? value << unused >> unused : value;
      }
    }
  }

  long littleEndian(int size) {
    long value = 0;
    for (int i = 0; i < size; i++) {
      value |= (long) u8() << (8 * i);
    }
    return value;
  }

  /** The length of a vector. Every element takes a byte, so a false length allocates nothing. */
  int count() {
    int count = u32();
    if (count > end - position) {
      throw error(
          "unexpected end: "
              + count
              + " items or bytes announced, "
              + (end - position)
              + " bytes left");
    }
    return count;
  }

  int count(Limit limit) {
    return limit.check(count(), position);
  }

  /** An index into something that has {@code size} entries. */
  int index(int size, String what) {
    int start = position;
    int index = u32();
    if (index >= size) {
      throw new InvalidModuleException(start, "unknown " + what + " " + index);
    }
    return index;
  }

  /** Skips a run of bytes that starts with its size, and returns a reader of it. */
  ByteReader sized() {
    int size = count();
    position += size;
    return new ByteReader(bytes, position - size, position);
  }

  String name() {
    ByteReader text = sized();
    try {
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes, text.position, text.end - text.position))
          .toString();
    } catch (CharacterCodingException e) {
      throw text.error("malformed UTF-8 encoding");
    }
  }
}
