package dev.cortado.profile;

import java.util.Arrays;

/**
 * A cursor over the fields of protocol buffer messages. Unlike the library's stream it can go back,
 * so one of them serves a whole file and nothing is allocated for a message.
 */
final class ProtoInput {
  private static final int VARINT = 0;
  private static final int FIXED_64 = 1;
  private static final int DELIMITED = 2;
  private static final int FIXED_32 = 5;
  private static final String TRUNCATED = "it is truncated, or a length is wrong";

  /** The values of a repeated field. */
  static final class Numbers {
    long[] values = new long[16];
    int size;

    void add(long value) {
      if (size == values.length) {
        values = Arrays.copyOf(values, 2 * size);
      }
      values[size++] = value;
    }
  }

  private final byte[] bytes;
  private int position;
  private int limit;
  private int wireType;

  ProtoInput(byte[] bytes) {
    this.bytes = bytes;
    limit = bytes.length;
  }

  /** Moves to the next field and returns its number, or 0 at the end of the message. */
  int nextField() {
    if (position == limit) {
      return 0;
    }
    long tag = varint();
    require(tag >>> 32 == 0 && tag >>> 3 != 0, "a field has no valid number");
    wireType = (int) tag & 7;
    return (int) (tag >>> 3);
  }

  long number() {
    requireType(VARINT);
    return varint();
  }

  /** Numbers come packed or one by one. */
  void addNumbersTo(Numbers target) {
    if (wireType != DELIMITED) {
      target.add(number());
      return;
    }
    int outer = enter();
    while (position < limit) {
      target.add(varint());
    }
    leave(outer);
  }

  /** Goes into the field, and returns what {@link #leave} needs to come out again. */
  int enter() {
    int outer = limit;
    int length = length();
    limit = position + length;
    return outer;
  }

  void leave(int outer) {
    limit = outer;
  }

  /** Passes over a message or string, and returns its span: its start above its length. */
  long span() {
    int length = length();
    position += length;
    return (long) (position - length) << 32 | length;
  }

  /** Goes into a message that {@link #span} passed over. */
  void enterSpan(long span) {
    position = (int) (span >>> 32);
    limit = position + (int) span;
  }

  /** Reads the rest of a message whose known fields, from 1 up, are all numbers. */
  void readNumbers(long[] byField) {
    Arrays.fill(byField, 0);
    for (int field = nextField(); field != 0; field = nextField()) {
      if (field < byField.length) {
        byField[field] = number();
      } else {
        skip();
      }
    }
  }

  void skip() {
    switch (wireType) {
      case VARINT -> varint();
      case DELIMITED -> span();
      case FIXED_32, FIXED_64 -> {
        int length = wireType == FIXED_32 ? Integer.BYTES : Long.BYTES;
        require(length <= limit - position, TRUNCATED);
        position += length;
      }
      default -> throw fault("a field has an unknown wire type");
    }
  }

  private int length() {
    requireType(DELIMITED);
    long length = varint();
    require(length >= 0 && length <= limit - position, TRUNCATED);
    return (int) length;
  }

  private long varint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      if (position == limit) {
        throw fault(TRUNCATED);
      }
      byte next = bytes[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw fault("a number is longer than ten bytes");
  }

  private void requireType(int expected) {
    require(wireType == expected, "a field has the wrong wire type");
  }

  void require(boolean condition, String cause) {
    if (!condition) {
      throw fault(cause);
    }
  }

  private IllegalArgumentException fault(String cause) {
    return new IllegalArgumentException("at byte " + position + ": " + cause);
  }
}
