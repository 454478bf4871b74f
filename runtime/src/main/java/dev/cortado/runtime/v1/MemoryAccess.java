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
  private static final VarHandle SHORT = view(short[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);
  private static final VarHandle FLOAT = view(float[].class);
  private static final VarHandle DOUBLE = view(double[].class);
  private static final long UNSIGNED = 0xFFFF_FFFFL;

  private MemoryAccess() {}

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }

  /** Calling this takes a byte less than throwing. */
  private static void fail() {
    throw new Trap(Trap.Kind.MEMORY_OUT_OF_BOUNDS);
  }

  static void checkRange(int start, int count, long size) {
    if ((start & UNSIGNED) + (count & UNSIGNED) > size) {
      fail();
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
  public static int loadByte(MemoryView view, int base, int offset) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset >= view.size) {
      fail();
    }
    return view.bytes[base + offset];
  }

  /** Stores a byte. */
  public static void storeByte(MemoryView view, int base, int offset, int value) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset >= view.size) {
      fail();
    }
    view.bytes[base + offset] = (byte) value;
  }

  /** Loads a short. */
  public static int loadShort(MemoryView view, int base, int offset) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastShort) {
      fail();
    }
    return (short) SHORT.get(view.bytes, base + offset);
  }

  /** Loads a short. */
  public static int loadShort(MemoryView view, int address) {
    long keep, outOfC1;
    return (short) SHORT.get(view.bytes, address);
  }

  /** Stores a short. */
  public static void storeShort(MemoryView view, int base, int offset, short value) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastShort) {
      fail();
    }
    SHORT.set(view.bytes, base + offset, value);
  }

  /** Stores a short. */
  public static void storeShort(MemoryView view, int address, short value) {
    long keep, outOfC1;
    SHORT.set(view.bytes, address, value);
  }

  /** Loads an int. */
  public static int loadInt(MemoryView view, int base, int offset) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastInt) {
      fail();
    }
    return (int) INT.get(view.bytes, base + offset);
  }

  /** Loads an int. */
  public static int loadInt(MemoryView view, int address) {
    long keep, outOfC1;
    return (int) INT.get(view.bytes, address);
  }

  /** Stores an int. */
  public static void storeInt(MemoryView view, int base, int offset, int value) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastInt) {
      fail();
    }
    INT.set(view.bytes, base + offset, value);
  }

  /** Stores an int. */
  public static void storeInt(MemoryView view, int address, int value) {
    long keep, outOfC1;
    INT.set(view.bytes, address, value);
  }

  /** Loads a long. */
  public static long loadLong(MemoryView view, int base, int offset) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastLong) {
      fail();
    }
    return (long) LONG.get(view.bytes, base + offset);
  }

  /** Loads a long. */
  public static long loadLong(MemoryView view, int address) {
    long keep, outOfC1;
    return (long) LONG.get(view.bytes, address);
  }

  /** Stores a long. */
  public static void storeLong(MemoryView view, int base, int offset, long value) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastLong) {
      fail();
    }
    LONG.set(view.bytes, base + offset, value);
  }

  /** Stores a long. */
  public static void storeLong(MemoryView view, int address, long value) {
    long keep, outOfC1;
    LONG.set(view.bytes, address, value);
  }

  /** Loads a float. */
  public static float loadFloat(MemoryView view, int base, int offset) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastInt) {
      fail();
    }
    return (float) FLOAT.get(view.bytes, base + offset);
  }

  /** Loads a float. */
  public static float loadFloat(MemoryView view, int address) {
    long keep, outOfC1;
    return (float) FLOAT.get(view.bytes, address);
  }

  /** Stores a float. */
  public static void storeFloat(MemoryView view, int base, int offset, float value) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastInt) {
      fail();
    }
    FLOAT.set(view.bytes, base + offset, value);
  }

  /** Stores a float. */
  public static void storeFloat(MemoryView view, int address, float value) {
    long keep, outOfC1;
    FLOAT.set(view.bytes, address, value);
  }

  /** Loads a double. */
  public static double loadDouble(MemoryView view, int base, int offset) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastLong) {
      fail();
    }
    return (double) DOUBLE.get(view.bytes, base + offset);
  }

  /** Loads a double. */
  public static double loadDouble(MemoryView view, int address) {
    long keep, outOfC1;
    return (double) DOUBLE.get(view.bytes, address);
  }

  /** Stores a double. */
  public static void storeDouble(MemoryView view, int base, int offset, double value) {
    long keep, outOfC1;
    if ((base & UNSIGNED) + offset > view.lastLong) {
      fail();
    }
    DOUBLE.set(view.bytes, base + offset, value);
  }

  /** Stores a double. */
  public static void storeDouble(MemoryView view, int address, double value) {
    long keep, outOfC1;
    DOUBLE.set(view.bytes, address, value);
  }
}
