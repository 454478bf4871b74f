package dev.cortado.runtime.v1;

import dev.cortado.runtime.ExternType;
import dev.cortado.runtime.Limits;
import dev.cortado.runtime.LinkException;
import dev.cortado.runtime.Table;
import dev.cortado.runtime.Trap;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A table in an array with spare capacity. The static methods are the table instructions. */
public final class ReferenceTable implements Table {
  private final ExternType.OfTable declared;
  private final int maxElements;
  private final Allowance allowance;
  private @Nullable Object[] elements = {};
  private int size;

  /** A table that belongs to no instance. */
  public ReferenceTable(ExternType.OfTable type, Limits limits) {
    this(type, new Allowance(limits.tableElements()));
  }

  ReferenceTable(ExternType.OfTable type, Allowance allowance) {
    this.declared = type;
    this.allowance = allowance;
    maxElements = Allowance.atMost(type.maximum(), MAX_ELEMENTS);
    if (grow(this, null, Allowance.atMost(type.minimum(), Integer.MAX_VALUE)) < 0) {
      throw new LinkException(
          "a table of "
              + Long.toUnsignedString(type.minimum())
              + " elements is more than the limit or the heap allows");
    }
  }

  @Override
  public ExternType.OfTable type() {
    return new ExternType.OfTable(declared.element(), size, declared.maximum(), declared.is64());
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public @Nullable Object get(int index) {
    checkRange(index, 1, size);
    return elements[index];
  }

  @Override
  public void set(int index, @Nullable Object value) {
    Values.check(declared.element(), value);
    set(this, index, value);
  }

  /** {@code table.set}. */
  public static void set(ReferenceTable table, int index, @Nullable Object value) {
    checkRange(index, 1, table.size);
    table.elements[index] = value;
  }

  @Override
  public int grow(int count, @Nullable Object value) {
    Values.check(declared.element(), value);
    return grow(this, value, count);
  }

  /** {@code table.grow}. */
  public static int grow(ReferenceTable table, @Nullable Object value, int count) {
    int before = table.size;
    long most = Math.min(table.maxElements - before, table.allowance.left());
    if (Integer.toUnsignedLong(count) > most) {
      return -1;
    }
    if (before + count > table.elements.length) {
      long capacity = Math.max(before + count, Math.min(before + most, 2L * before));
      try {
        table.elements = Arrays.copyOf(table.elements, (int) capacity);
      } catch (OutOfMemoryError tooMuch) {
        return -1;
      }
    }
    table.allowance.spend(count);
    table.size += count;
    if (value != null) {
      fill(table, before, value, count);
    }
    return before;
  }

  /** {@code table.fill}. */
  public static void fill(ReferenceTable table, int start, @Nullable Object value, int count) {
    checkRange(start, count, table.size);
    Arrays.fill(table.elements, start, start + count, value);
  }

  /** {@code table.copy}. */
  public static void copy(
      ReferenceTable target, ReferenceTable source, int to, int from, int count) {
    checkRange(from, count, source.size);
    init(target, source.elements, to, from, count);
  }

  /** {@code table.init}. */
  public static void init(
      ReferenceTable target, @Nullable Object[] source, int to, int from, int count) {
    checkRange(from, count, source.length);
    checkRange(to, count, target.size);
    System.arraycopy(source, from, target.elements, to, count);
  }

  /** The function that an indirect call reaches, before its type is checked. */
  public FunctionRef callee(int index) {
    if (index < 0 || index >= size) {
      throw new Trap(Trap.Kind.UNDEFINED_ELEMENT);
    }
    if (elements[index] instanceof FunctionRef function) {
      return function;
    }
    throw new Trap(Trap.Kind.UNINITIALIZED_ELEMENT);
  }

  static void checkRange(int start, int count, int size) {
    if ((start | count) < 0 || start > size - count) {
      throw new Trap(Trap.Kind.TABLE_OUT_OF_BOUNDS);
    }
  }
}
