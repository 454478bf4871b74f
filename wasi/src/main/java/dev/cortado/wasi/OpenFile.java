package dev.cortado.wasi;

import java.io.IOException;
import java.nio.ByteBuffer;

/** What a file descriptor stands for. Each kind overrides the operations that it has. */
abstract class OpenFile {
  static final long RIGHT_TO_READ = 1 << 1;
  static final long RIGHT_TO_WRITE = 1 << 6;
  static final long RIGHTS_TO_SEEK = 1 << 2 | 1 << 5;
  static final long ALL_RIGHTS = (1L << 30) - 1;

  static final int APPEND = 1;
  static final int NONBLOCK = 4;
  static final int ANY_SYNC = 2 | 16;

  long rights = ALL_RIGHTS;
  long inheritedRights = ALL_RIGHTS;
  int flags;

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

  void close() throws IOException {}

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
