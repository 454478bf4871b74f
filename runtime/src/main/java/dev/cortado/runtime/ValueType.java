package dev.cortado.runtime;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The type of a parameter, result, global or table element. */
public final class ValueType {
  /** An {@code int} in Java. */
  public static final ValueType I32 = new ValueType(Kind.I32, HeapType.NONE, false);

  /** A {@code long} in Java. */
  public static final ValueType I64 = new ValueType(Kind.I64, HeapType.NONE, false);

  /** A {@code float} in Java. */
  public static final ValueType F32 = new ValueType(Kind.F32, HeapType.NONE, false);

  /** A {@code double} in Java. */
  public static final ValueType F64 = new ValueType(Kind.F64, HeapType.NONE, false);

  /** A {@link Vector128} in Java. */
  public static final ValueType V128 = new ValueType(Kind.V128, HeapType.NONE, false);

  /** A {@link WasmFunction} or null. */
  public static final ValueType FUNCREF = reference(HeapType.FUNC, true);

  /** Any Java object, or null. */
  public static final ValueType EXTERNREF = reference(HeapType.EXTERN, true);

  /** The families of types. */
  public enum Kind {
    I32,
    I64,
    F32,
    F64,
    V128,
    REFERENCE
  }

  private final Kind kind;
  private final HeapType heap;
  private final boolean nullable;

  private ValueType(Kind kind, HeapType heap, boolean nullable) {
    this.kind = kind;
    this.heap = heap;
    this.nullable = nullable;
  }

  /** A reference type. */
  public static ValueType reference(HeapType heap, boolean nullable) {
    return new ValueType(Kind.REFERENCE, heap, nullable);
  }

  /** The type's family. */
  public Kind kind() {
    return kind;
  }

  /** Whether this is a reference type. */
  public boolean isReference() {
    return kind == Kind.REFERENCE;
  }

  /** What a reference points to; {@link HeapType#NONE} for other types. */
  public HeapType heap() {
    return heap;
  }

  /** Whether null is a value of this type. */
  public boolean isNullable() {
    return nullable;
  }

  /** How many JVM values stand for one of this type: two for a vector, else one. */
  public int width() {
    return kind == Kind.V128 ? 2 : 1;
  }

  /** Whether a value of this type may be used as one of {@code other}. */
  public boolean isSubtypeOf(ValueType other) {
    return kind == other.kind && (other.nullable || !nullable) && heap.isSubtypeOf(other.heap);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ValueType type
        && kind == type.kind
        && nullable == type.nullable
        && heap.equals(type.heap);
  }

  @Override
  public int hashCode() {
    return heap.hashCode() * 31 + kind.ordinal() * 2 + (nullable ? 1 : 0);
  }

  @Override
  public String toString() {
    if (isReference()) {
      return (nullable ? "(ref null " : "(ref ") + heap + ")";
    }
    return kind.name().toLowerCase(Locale.ROOT);
  }
}
