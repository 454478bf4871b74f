package dev.cortado.wasi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.List;

/** The system calls on file descriptors. */
final class FileCalls {
  static final int FROM_CURRENT = 1;

  private static final int LAST_ADVICE = 5;

  private final OpenFiles files;

  FileCalls(OpenFiles files) {
    this.files = files;
  }

  void call(String name, Arguments call) throws IOException, InterruptedException {
    OpenFile file = files.get(call.i32(0));
    switch (name) {
      case "fd_read" -> call.returnInt(3, read(file, call.vectors(1)));
      case "fd_write" -> call.returnInt(3, write(file, call.vectors(1)));
      case "fd_pread", "fd_pwrite" ->
          call.returnInt(4, transferAt(name.equals("fd_pread"), file, call));
      case "fd_seek" ->
          call.returnLong(3, seek(file.asRegular(Errno.SPIPE).channel, call.i64(1), call.i32(2)));
      case "fd_tell" -> call.returnLong(1, file.asRegular(Errno.SPIPE).channel.position());
      case "fd_close" -> files.close(call.i32(0));
      case "fd_renumber" -> files.renumber(call.i32(0), call.i32(1));
      case "fd_advise" -> {
        file.asRegular(Errno.SPIPE);
        Errno.require(Integer.compareUnsigned(call.i32(3), LAST_ADVICE) <= 0, Errno.INVAL);
      }
      case "fd_allocate" -> {
        RegularFile regular = writable(file).asRegular(Errno.SPIPE);
        long end = call.size(1) + call.size(2);
        Errno.require(end >= 0, Errno.FBIG);
        regular.resize(Math.max(end, regular.channel.size()));
      }
      case "fd_filestat_set_size" -> writable(file).asRegular(Errno.INVAL).resize(call.size(1));
      case "fd_sync", "fd_datasync" -> {
        if (!(file instanceof Directory)) {
          file.asRegular(Errno.INVAL).sync();
        }
      }
      case "fd_fdstat_set_flags" -> {
        Errno.require((call.i32(1) & ~OpenFile.ALL_FLAGS) == 0, Errno.INVAL);
        file.flags = call.i32(1);
      }
      case "fd_fdstat_set_rights" -> {
        file.narrowRights(call.i64(1), call.i64(2));
        files.hasDroppedRights = true;
      }
      case "fd_prestat_get" -> call.returnLong(1, (long) mountName(file).length << 32);
      case "fd_prestat_dir_name" -> {
        byte[] mountName = mountName(file);
        Errno.require(
            Integer.compareUnsigned(call.i32(2), mountName.length) >= 0, Errno.NAMETOOLONG);
        call.returnBytes(1, ByteBuffer.wrap(mountName));
      }
      default -> byName(name, file, call);
    }
  }

  /** The calls that Java can only make through the file's name. */
  private static void byName(String name, OpenFile file, Arguments call)
      throws IOException, InterruptedException {
    PathCalls.NAMES.readLock().lockInterruptibly();
    try {
      switch (name) {
        case "fd_fdstat_get" -> {
          ByteBuffer status =
              Arguments.structure(24)
                  .putShort((short) file.status().type())
                  .putShort((short) file.flags);
          call.returnBytes(
              1, status.putLong(8, file.rights).putLong(16, file.inheritedRights).clear());
        }
        case "fd_filestat_get" -> call.returnBytes(1, file.status().encode());
        case "fd_readdir" -> {
          ByteBuffer target = call.buffer(1);
          file.asDirectory().list(call.i64(3), target);
          call.returnInt(4, target.position());
        }
        default -> {
          if (!(file instanceof NamedFile named)) {
            throw new Errno(Errno.BADF);
          }
          named.place.checkUnchanged();
          Errno.require(
              !(file instanceof RegularFile regular) || regular.isStillInPlace(), Errno.NOENT);
          FileStatus.setTimes(named.place, call, 1);
        }
      }
    } finally {
      PathCalls.NAMES.readLock().unlock();
    }
  }

  private static byte[] mountName(OpenFile file) throws Errno {
    if (file instanceof Directory directory && directory.mountName != null) {
      return directory.mountName.getBytes(UTF_8);
    }
    throw new Errno(Errno.BADF);
  }

  private static OpenFile writable(OpenFile file) throws Errno {
    Errno.require((file.rights & Rights.WRITE) != 0, Errno.BADF);
    return file;
  }

  private static int read(OpenFile file, List<ByteBuffer> buffers)
      throws IOException, InterruptedException {
    Errno.require((file.rights & Rights.READ) != 0, Errno.BADF);
    int total = 0;
    for (ByteBuffer buffer : buffers) {
      if (total > 0 && !file.isReady(true)) {
        break;
      }
      int wanted = buffer.remaining();
      int count = file.read(buffer);
      total += count;
      if (count < wanted) {
        break;
      }
    }
    return total;
  }

  private static int write(OpenFile file, List<ByteBuffer> buffers)
      throws IOException, InterruptedException {
    writable(file);
    int total = 0;
    for (ByteBuffer buffer : buffers) {
      total += buffer.remaining();
    }
    if (buffers.size() > 1 && total <= 1 << 16) {
      // C's stdio hands over its buffer and the new text apart. They should arrive as one write.
      ByteBuffer joined = ByteBuffer.allocate(total);
      for (ByteBuffer buffer : buffers) {
        joined.put(buffer);
      }
      file.write(joined.flip());
    } else {
      for (ByteBuffer buffer : buffers) {
        file.write(buffer);
      }
    }
    return total;
  }

  private static int transferAt(boolean reads, OpenFile file, Arguments call)
      throws IOException, InterruptedException {
    Errno.require(!(reads && file instanceof Directory), Errno.ISDIR);
    SeekableByteChannel channel = file.asRegular(Errno.SPIPE).channel;
    long position = channel.position();
    try {
      channel.position(call.size(3));
      return reads ? read(file, call.vectors(1)) : write(file, call.vectors(1));
    } finally {
      channel.position(position);
    }
  }

  private static long seek(SeekableByteChannel channel, long offset, int whence)
      throws IOException {
    Errno.require(whence >= 0 && whence <= 2, Errno.INVAL);
    long position =
        offset + (whence == 0 ? 0 : whence == FROM_CURRENT ? channel.position() : channel.size());
    Errno.require(position >= 0, Errno.INVAL);
    channel.position(position);
    return position;
  }
}
