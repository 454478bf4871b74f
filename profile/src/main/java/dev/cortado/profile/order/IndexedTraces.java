package dev.cortado.profile.order;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads the traces of a {@code .profdata}, whose layout is in LLVM's {@code InstrProf.h}. */
final class IndexedTraces {
  private static final int FIRST_VERSION_WITH_TRACES = 10;
  private static final long HAS_TRACES = 1L << 63;
  private static final int VERSION_AT = 8;
  private static final int HASH_TYPE_AT = 24;
  private static final long MD5 = 0;
  private static final int NAME_TABLE_AT = 32;
  private static final int TRACES_AT = 56;

  private final ByteBuffer in;

  private IndexedTraces(byte[] bytes) {
    in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  static TemporalProfile read(byte[] bytes) {
    IndexedTraces reader = new IndexedTraces(bytes);
    try {
      return reader.read();
    } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
      throw reader.fault("the file is truncated");
    }
  }

  private TemporalProfile read() {
    TraceCollector profile = new TraceCollector(in.array());
    long version = in.getLong(VERSION_AT);
    if ((int) version < FIRST_VERSION_WITH_TRACES || (version & HAS_TRACES) == 0) {
      return profile.build();
    }
    if (in.getLong(HASH_TYPE_AT) != MD5) {
      seek(HASH_TYPE_AT);
      throw fault("the names are hashed in an unknown way");
    }
    Long2LongOpenHashMap names = namesByHash();
    seek(in.getLong(TRACES_AT));
    int count = size();
    in.getLong();
    for (int trace = 0; trace < count; trace++) {
      long weight = in.getLong();
      for (int left = size(); left > 0; left--) {
        long name = names.get(in.getLong());
        if (name == 0) {
          throw fault("a trace has a function that the profile does not name");
        }
        profile.addCall((int) (name >>> 32), (int) name);
      }
      profile.endTrace(weight < 0 ? Long.MAX_VALUE : weight);
    }
    return profile.build();
  }

  /**
   * Walks the chained hash table of function records, whose hashes are what traces hold. A name is
   * given as its start above its end.
   */
  private Long2LongOpenHashMap namesByHash() {
    seek(in.getLong(NAME_TABLE_AT));
    int buckets = size();
    in.getLong();
    int table = in.position();
    long unread = in.limit();
    Long2LongOpenHashMap names = new Long2LongOpenHashMap();
    for (int bucket = 0; bucket < buckets; bucket++) {
      long start = in.getLong(table + Long.BYTES * bucket);
      seek(start);
      for (int left = start == 0 ? 0 : Short.toUnsignedInt(in.getShort()); left > 0; left--) {
        long hash = in.getLong();
        int nameBytes = size();
        int dataBytes = size();
        int nameAt = in.position();
        seek((long) nameAt + nameBytes + dataBytes);
        names.put(hash, (long) nameAt << 32 | (nameAt + nameBytes));
        unread -= 3 * Long.BYTES + nameBytes;
        if (unread < 0) {
          throw fault("the function records overlap");
        }
      }
    }
    return names;
  }

  private int size() {
    long size = in.getLong();
    if (size < 0 || size > in.remaining()) {
      throw fault(
          "a size of "
              + Long.toUnsignedString(size)
              + " goes past the end; the file is truncated or corrupt");
    }
    return (int) size;
  }

  private void seek(long offset) {
    if (offset < 0 || offset > in.limit()) {
      throw fault("an offset goes past the end; the file is truncated or corrupt");
    }
    in.position((int) offset);
  }

  private IllegalArgumentException fault(String cause) {
    return new IllegalArgumentException("at byte " + in.position() + ": " + cause);
  }
}
