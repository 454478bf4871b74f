package dev.cortado.wasi;

import java.io.IOException;
import java.nio.ByteBuffer;

/** What a file descriptor stands for. Each kind overrides the operations that it has. */
abstract class OpenFile {
  static final int APPEND = 1;
  static final int NONBLOCK = 4;
  static final int ANY_SYNC = 2 | 16;
  static final int ALL_FLAGS = 31;

  long rights = Rights.ALL;
  long inheritedRights = Rights.ALL;
  int flags;

  /** The rights that the guest gave up, for this descriptor and for those opened through it. */
  long droppedRights;

  long droppedInheritedRights;

  abstract FileStatus status() throws IOException;

  /** Reads at the current position, and returns the number of bytes, or 0 at the end. */
  int read(ByteBuffer target) throws IOException, InterruptedException {
    throw new Errno(Errno.BADF);
  }

  /** Writes all of the bytes. */
  void write(ByteBuffer source) throws IOException, InterruptedException {
    throw new Errno(Errno.BADF);
  }

  /** Whether a read, or else a write, would not block. */
  boolean isReady(boolean toRead) throws IOException {
    return true;
  }

  /** How many bytes a read would find, or 1 if that is unknown. */
  long available() throws IOException {
    return 1;
  }

  void close() throws IOException {}

  final void narrowRights(long own, long inherited) throws Errno {
    Errno.require((own & ~rights) == 0 && (inherited & ~inheritedRights) == 0, Errno.NOTCAPABLE);
    droppedRights |= rights & ~own;
    droppedInheritedRights |= inheritedRights & ~inherited;
    rights = own;
    inheritedRights = inherited;
  }

  final void requireKept(long needed) throws Errno {
    Errno.require((needed & droppedRights) == 0, Errno.NOTCAPABLE);
  }

  final RegularFile asRegular(int errno) throws Errno {
    if (this instanceof RegularFile file) {
      return file;
    }
    throw new Errno(this instanceof Directory ? Errno.BADF : errno);
  }

  final Directory asDirectory() throws Errno {
    if (this instanceof Directory directory) {
      return directory;
    }
    throw new Errno(Errno.NOTDIR);
  }
}
