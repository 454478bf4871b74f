package dev.cortado.runtime.v1;

/**
 * Where loads and stores find a memory. An instance is itself a view of its first memory, which
 * saves a load on each access.
 */
public class MemoryView {
  private static final byte[] EMPTY = {};

  /** The contents, followed by spare capacity. */
  public byte[] bytes = EMPTY;

  /** The size in bytes. */
  public long size;

  // The highest address at which an access of each width fits.
  long lastShort;
  long lastInt;
  long lastLong;

  final void show(byte[] bytes, long size) {
    this.bytes = bytes;
    this.size = size;
    lastShort = size - Short.BYTES;
    lastInt = size - Integer.BYTES;
    lastLong = size - Long.BYTES;
  }
}
