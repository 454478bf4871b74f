package dev.cortado.compiler.build;

import dev.cortado.compiler.ir.Kind;

/** A way to see a vector as lanes. */
enum Shape {
  I8X16(8, Kind.INT),
  I16X8(16, Kind.INT),
  I32X4(32, Kind.INT),
  I64X2(64, Kind.LONG),
  F32X4(32, Kind.FLOAT),
  F64X2(64, Kind.DOUBLE);

  final int bits;
  final Kind kind;

  Shape(int bits, Kind kind) {
    this.bits = bits;
    this.kind = kind;
  }

  /** The shape of integers of a width. */
  static Shape ofIntegers(int bits) {
    return bits == 8 ? I8X16 : bits == 16 ? I16X8 : bits == 32 ? I32X4 : I64X2;
  }

  int lanes() {
    return 128 / bits;
  }

  Shape asIntegers() {
    return ofIntegers(bits);
  }

  /** Whether a lane is held in an int that has more bits than it. */
  boolean isPacked() {
    return bits < 32;
  }

  /** The bits of one lane. */
  long mask() {
    return -1L >>> -bits;
  }
}
