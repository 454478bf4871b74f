package dev.cortado.runtime.v1;

import dev.cortado.runtime.ExternType;
import dev.cortado.runtime.Limits;
import dev.cortado.runtime.LinkException;
import dev.cortado.runtime.Memory;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A memory in one flat array. That is exactly as long as the memory while copying it at each growth
 * stays cheap, and then grows by half; see {@link SpareCapacity}. Either way growth takes amortized
 * linear time.
 */
public final class LinearMemory extends MemoryView implements Memory {
  // Exact growth may copy this many bytes, and the memory this many times over.
  private static final long FREE_COPYING = 8 << 20;
  private static final long FREE_COPIES = 12;

  private final ExternType.OfMemory declared;
  private final int maxPages;
  private final Allowance allowance;
  private final List<WeakReference<MemoryView>> mirrors = new ArrayList<>();
  private long copiedBytes;

  /** A memory that belongs to no instance. */
  public LinearMemory(ExternType.OfMemory type, Limits limits) {
    this(type, new Allowance(limits.memoryBytes()));
  }

  LinearMemory(ExternType.OfMemory type, Allowance allowance) {
    this.declared = type;
    this.allowance = allowance;
    maxPages = Allowance.atMost(type.maximum(), MAX_PAGES);
    show(bytes, 0);
    if (grow(Allowance.atMost(type.minimum(), Integer.MAX_VALUE)) < 0) {
      throw new LinkException(
          "a memory of "
              + Long.toUnsignedString(type.minimum())
              + " pages is more than the limit or the heap allows");
    }
  }

  /** Keeps {@code view} showing this memory as it grows. */
  void mirrorIn(MemoryView view) {
    if (Integer.bitCount(mirrors.size()) == 1) {
      for (int i = mirrors.size() - 1; i >= 0; i--) {
        if (mirrors.get(i).get() == null) {
          mirrors.remove(i);
        }
      }
    }
    mirrors.add(new WeakReference<>(view));
    view.show(bytes, size);
  }

  @Override
  public ExternType.OfMemory type() {
    return new ExternType.OfMemory(pages(), declared.maximum(), declared.is64());
  }

  @Override
  public int pages() {
    return size / PAGE_SIZE;
  }

  @Override
  public int grow(int pages) {
    int before = pages();
    long added = Integer.toUnsignedLong(pages) * PAGE_SIZE;
    long most = Math.min((long) maxPages * PAGE_SIZE - size, allowance.left());
    if (added > most) {
      return -1;
    }
    byte[] grown = size + added <= bytes.length ? bytes : enlarged(size + added, size + most);
    if (grown == null) {
      return -1;
    }
    allowance.spend(added);
    show(grown, (int) (size + added));
    for (WeakReference<MemoryView> mirror : mirrors) {
      MemoryView view = mirror.get();
      if (view != null) {
        view.show(bytes, size);
      }
    }
    return before;
  }

  /** A copy of at least {@code needed} bytes, with less to spare if the heap is tight. */
  private byte @Nullable [] enlarged(long needed, long most) {
    copiedBytes += size;
    boolean hasSpare = SpareCapacity.isAllowed(copiedBytes > FREE_COPYING + FREE_COPIES * needed);
    long spare = hasSpare ? Math.max(0, Math.min(most, bytes.length * 3L / 2) - needed) : 0;
    while (true) {
      if (needed + spare + bytes.length < Runtime.getRuntime().maxMemory()) {
        try {
          return Arrays.copyOf(bytes, (int) (needed + spare));
        } catch (OutOfMemoryError tooMuch) {
          // Try again with less.
        }
      }
      if (spare == 0) {
        return null;
      }
      spare = spare > needed / 8 ? spare / 4 : 0;
    }
  }

  private int checked(int address, int length) {
    MemoryAccess.checkRange(address, length, size);
    return address;
  }

  /** The bytes of a range in place, valid until the memory grows. */
  public ByteBuffer window(int address, int length) {
    return ByteBuffer.wrap(bytes, checked(address, length), length);
  }

  @Override
  public byte readByte(int address) {
    return (byte) MemoryAccess.loadByte(this, address);
  }

  @Override
  public short readShort(int address) {
    return (short) MemoryAccess.loadShort(this, address);
  }

  @Override
  public int readInt(int address) {
    return MemoryAccess.loadInt(this, address);
  }

  @Override
  public long readLong(int address) {
    return MemoryAccess.loadLong(this, address);
  }

  @Override
  public void writeByte(int address, byte value) {
    MemoryAccess.storeByte(this, address, value);
  }

  @Override
  public void writeShort(int address, short value) {
    MemoryAccess.storeShort(this, address, value);
  }

  @Override
  public void writeInt(int address, int value) {
    MemoryAccess.storeInt(this, address, value);
  }

  @Override
  public void writeLong(int address, long value) {
    MemoryAccess.storeLong(this, address, value);
  }

  @Override
  public byte[] readBytes(int address, int length) {
    return Arrays.copyOfRange(bytes, checked(address, length), address + length);
  }

  @Override
  public void read(int address, ByteBuffer target) {
    target.put(bytes, checked(address, target.remaining()), target.remaining());
  }

  @Override
  public void write(int address, ByteBuffer source) {
    source.get(bytes, checked(address, source.remaining()), source.remaining());
  }
}
