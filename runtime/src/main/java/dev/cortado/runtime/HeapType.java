package dev.cortado.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a reference points to: one of the abstract types below, or a type that a module defines.
 * Defined types are equal across modules exactly when WebAssembly holds them equivalent.
 */
public final class HeapType {
  /** Any function. */
  public static final HeapType FUNC = new HeapType("func", null);

  /** Any Java object. */
  public static final HeapType EXTERN = new HeapType("extern", null);

  /** A guest exception. */
  public static final HeapType EXN = new HeapType("exn", null);

  /** Any value of the guest's heap, or a Java object that it has taken in. */
  public static final HeapType ANY = new HeapType("any", null);

  /** A value of the guest's heap. */
  public static final HeapType EQ = new HeapType("eq", ANY);

  /** A 31-bit integer. */
  public static final HeapType I31 = new HeapType("i31", EQ);

  /** Any struct. */
  public static final HeapType STRUCT = new HeapType("struct", EQ);

  /** Any array. */
  public static final HeapType ARRAY = new HeapType("array", EQ);

  /** The bottom type below {@link #ANY}. */
  public static final HeapType NONE = new HeapType("none", ANY);

  /** The bottom type below {@link #FUNC}. */
  public static final HeapType NOFUNC = new HeapType("nofunc", FUNC);

  /** The bottom type below {@link #EXTERN}. */
  public static final HeapType NOEXTERN = new HeapType("noextern", EXTERN);

  /** The bottom type below {@link #EXN}. */
  public static final HeapType NOEXN = new HeapType("noexn", EXN);

  /** The types that no module defines. */
  public static final List<HeapType> ABSTRACT =
      List.of(FUNC, EXTERN, EXN, ANY, EQ, I31, STRUCT, ARRAY, NONE, NOFUNC, NOEXTERN, NOEXN);

  /** Interned, so that comparing types on a call compares two pointers. */
  private final String name;

  private final @Nullable HeapType parent;

  private HeapType(String name, @Nullable HeapType parent) {
    this.name = name.intern();
    this.parent = parent;
  }

  /** A defined type, under the name that the compiler derives from its whole definition. */
  public static HeapType defined(String canonicalName, HeapType parent) {
    return new HeapType(canonicalName, parent);
  }

  /** The next type up, or null for the top of a hierarchy. */
  public @Nullable HeapType parent() {
    return parent;
  }

  /** The top of this type's hierarchy. */
  public HeapType top() {
    return parent == null ? this : parent.top();
  }

  /** Whether only null has this type. */
  public boolean isBottom() {
    return equals(NONE) || equals(NOFUNC) || equals(NOEXTERN) || equals(NOEXN);
  }

  /** Whether a value of this type may be used as one of {@code other}. */
  public boolean isSubtypeOf(HeapType other) {
    for (HeapType type = this; type != null; type = type.parent) {
      if (type.equals(other)) {
        return true;
      }
    }
    return isBottom() && top().equals(other.top());
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return other instanceof HeapType type && name == type.name;
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
