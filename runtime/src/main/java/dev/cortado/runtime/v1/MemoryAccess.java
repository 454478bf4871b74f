package dev.cortado.runtime.v1;

import dev.cortado.runtime.Trap;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Loads, stores and bulk operations on a memory. A base is unsigned, and an offset is not negative.
 *
 * <p>The accessors are shaped for HotSpot. None is over 35 bytes, so C2 inlines them wherever they
 * run. The unused locals put each over {@code C1InlineStackLimit}, so C1 calls them: inlined there,
 * the VarHandle's dozen layers would each get profiling code at every access.
 *
 * <p>Methods without an offset are for addresses that an earlier check has covered.
 */
@SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
public final class MemoryAccess {
  /** A view of bytes as shorts. */
  public static final VarHandle SHORT = view(short[].class);

  /** A view of bytes as ints. */
  public static final VarHandle INT = view(int[].class);

  /** A view of bytes as longs. */
  public static final VarHandle LONG = view(long[].class);

  /** A view of bytes as floats. */
  public static final VarHandle FLOAT = view(float[].class);

  /** A view of bytes as doubles. */
  public static final VarHandle DOUBLE = view(double[].class);

  private static final long UNSIGNED = 0xFFFF_FFFFL;

  private MemoryAccess() {}

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }

  /** The trap of an access past the end. */
  public static Trap outOfBounds() {
    return new Trap(Trap.Kind.MEMORY_OUT_OF_BOUNDS);
  }

  /** Traps. */
  public static void fail() {
    throw outOfBounds();
  }

  /** Traps unless the {@code extent} bytes from {@code base} exist. */
  public static void check(int base, int extent, MemoryView view) {
    if ((base & UNSIGNED) + extent > view.size) {
      throw outOfBounds();
    }
  }

  static void checkRange(int start, int count, long size) {
    if ((start & UNSIGNED) + (count & UNSIGNED) > size) {
      throw outOfBounds();
    }
  }

  /** {@code memory.copy}. */
  public static void copy(int to, int from, int count, MemoryView target, MemoryView source) {
    checkRange(to, count, target.size);
    checkRange(from, count, source.size);
    System.arraycopy(source.bytes, from, target.bytes, to, count);
  }

  /** {@code memory.fill}. */
  public static void fill(int start, int value, int count, MemoryView view) {
    checkRange(start, count, view.size);
    Arrays.fill(view.bytes, start, start + count, (byte) value);
  }

  /** {@code memory.init}. */
  public static void init(int to, int from, int count, MemoryView view, byte[] data) {
    checkRange(to, count, view.size);
    checkRange(from, count, data.length);
    System.arraycopy(data, from, view.bytes, to, count);
  }

  /** Loads a byte. */
  public static int loadByte(int base, int offset, MemoryView view) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset >= view.size) {
      throw outOfBounds();
    }
    return view.bytes[base + offset];
  }

  /** Stores a byte. */
  public static void storeByte(int base, int value, int offset, MemoryView view) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset >= view.size) {
      throw outOfBounds();
    }
    view.bytes[base + offset] = (byte) value;
  }

  /** Loads a short. */
  public static int loadShort(int base, int offset, MemoryView view) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastShort) {
      throw outOfBounds();
    }
    return (short) SHORT.get(view.bytes, base + offset);
  }

  /** Loads a short. */
  public static int loadShort(int address, MemoryView view) {
    long keep, outOfC1;
    return (short) SHORT.get(view.bytes, address);
  }

  /** Stores a short. */
  public static void storeShort(int base, short value, int offset, MemoryView view) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastShort) {
      throw outOfBounds();
    }
    SHORT.set(view.bytes, base + offset, value);
  }

  /** Stores a short. */
  public static void storeShort(int address, short value, MemoryView view) {
    long keep, outOfC1;
    SHORT.set(view.bytes, address, value);
  }

  /** Loads an int. */
  public static int loadInt(int base, int offset, MemoryView view) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastInt) {
      throw outOfBounds();
    }
    return (int) INT.get(view.bytes, base + offset);
  }

  /** Loads an int. */
  public static int loadInt(int address, MemoryView view) {
    long keep, outOfC1;
    return (int) INT.get(view.bytes, address);
  }

  /** Stores an int. */
  public static void storeInt(int base, int value, int offset, MemoryView view) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastInt) {
      throw outOfBounds();
    }
    INT.set(view.bytes, base + offset, value);
  }

  /** Stores an int. */
  public static void storeInt(int address, int value, MemoryView view) {
    long keep, outOfC1;
    INT.set(view.bytes, address, value);
  }

  /** Loads a long. */
  public static long loadLong(int base, int offset, MemoryView view) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastLong) {
      throw outOfBounds();
    }
    return (long) LONG.get(view.bytes, base + offset);
  }

  /** Loads a long. */
  public static long loadLong(int address, MemoryView view) {
    long keep, outOfC1;
    return (long) LONG.get(view.bytes, address);
  }

  /** Stores a long. */
  public static void storeLong(int base, long value, int offset, MemoryView view) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastLong) {
      throw outOfBounds();
    }
    LONG.set(view.bytes, base + offset, value);
  }

  /** Stores a long. */
  public static void storeLong(int address, long value, MemoryView view) {
    long keep, outOfC1;
    LONG.set(view.bytes, address, value);
  }

  /** Loads a float. */
  public static float loadFloat(int base, int offset, MemoryView view) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastInt) {
      throw outOfBounds();
    }
    return (float) FLOAT.get(view.bytes, base + offset);
  }

  /** Loads a float. */
  public static float loadFloat(int address, MemoryView view) {
    long keep, outOfC1;
    return (float) FLOAT.get(view.bytes, address);
  }

  /** Stores a float. */
  public static void storeFloat(int base, float value, int offset, MemoryView view) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastInt) {
      throw outOfBounds();
    }
    FLOAT.set(view.bytes, base + offset, value);
  }

  /** Stores a float. */
  public static void storeFloat(int address, float value, MemoryView view) {
    long keep, outOfC1;
    FLOAT.set(view.bytes, address, value);
  }

  /** Loads a double. */
  public static double loadDouble(int base, int offset, MemoryView view) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastLong) {
      throw outOfBounds();
    }
    return (double) DOUBLE.get(view.bytes, base + offset);
  }

  /** Loads a double. */
  public static double loadDouble(int address, MemoryView view) {
    long keep, outOfC1;
    return (double) DOUBLE.get(view.bytes, address);
  }

  /** Stores a double. */
  public static void storeDouble(int base, double value, int offset, MemoryView view) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastLong) {
      throw outOfBounds();
    }
    DOUBLE.set(view.bytes, base + offset, value);
  }

  /** Stores a double. */
  public static void storeDouble(int address, double value, MemoryView view) {
    long keep, outOfC1;
    DOUBLE.set(view.bytes, address, value);
  }
}
