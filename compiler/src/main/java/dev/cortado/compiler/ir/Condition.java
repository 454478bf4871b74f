package dev.cortado.compiler.ir;

/** A signed or floating-point comparison. Only {@link #NE} holds for NaN. */
public enum Condition {
  // In the order of the JVM's branch instructions.
  EQ,
  NE,
  LT,
  GE,
  GT,
  LE;

  /** The condition that holds with the operands exchanged. */
  public Condition mirrored() {
    return switch (this) {
      case EQ, NE -> this;
      case LT -> GT;
      case GE -> LE;
      case GT -> LT;
      case LE -> GE;
    };
  }

  /** The opposite, for integers. */
  public Condition negated() {
    return switch (this) {
      case EQ -> NE;
      case NE -> EQ;
      case LT -> GE;
      case GE -> LT;
      case GT -> LE;
      case LE -> GT;
    };
  }

  /** Whether this is {@link #EQ} or {@link #NE}. */
  public boolean isEquality() {
    return this == EQ || this == NE;
  }

  /** Compares two integers. */
  public boolean holds(long left, long right) {
    return switch (this) {
      case EQ -> left == right;
      case NE -> left != right;
      case LT -> left < right;
      case GE -> left >= right;
      case GT -> left > right;
      case LE -> left <= right;
    };
  }
}
