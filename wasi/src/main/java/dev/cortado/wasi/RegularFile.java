package dev.cortado.wasi;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An open file that is no directory. */
final class RegularFile extends NamedFile {
  /** The JDK copies a heap buffer through native memory of the same size, so go by parts. */
  private static final int MAX_TRANSFER = 1 << 20;

  final SeekableByteChannel channel;

  /** A second channel that appends atomically. Java cannot open one that both reads and appends. */
  private final @Nullable SeekableByteChannel appender;

  private FileStatus lastStatus;

  RegularFile(
      Place place,
      SeekableByteChannel channel,
      @Nullable SeekableByteChannel appender,
      FileStatus status) {
    super(place);
    this.channel = channel;
    this.appender = appender;
    this.lastStatus = status;
  }

  static RegularFile open(Place place, Set<OpenOption> options, boolean appends)
      throws IOException {
    SeekableByteChannel channel = Files.newByteChannel(place.path(), options);
    try {
      FileStatus status = FileStatus.of(place.path());
      boolean isShared = appends && channel instanceof FileChannel;
      return new RegularFile(
          place,
          channel,
          isShared ? Files.newByteChannel(place.path(), StandardOpenOption.APPEND) : null,
          status);
    } catch (NoSuchFileException notYetVisible) {
      // A zip file system adds a new entry only when it is closed.
      return new RegularFile(place, channel, null, FileStatus.ofUnlisted(place.path()));
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  /** Whether the file is still the one under its name. Java can only ask about names. */
  boolean isStillInPlace() {
    try {
      place.checkUnchanged();
      FileStatus status = FileStatus.of(place.path());
      lastStatus = status.inode() == lastStatus.inode() ? status : lastStatus;
      return status.inode() == lastStatus.inode();
    } catch (IOException gone) {
      return false;
    }
  }

  @Override
  FileStatus status() throws IOException {
    return lastStatus.withSize(isStillInPlace() && !lastStatus.isRegular() ? 0 : channel.size());
  }

  @Override
  long available() throws IOException {
    return lastStatus.isRegular() ? Math.max(0, channel.size() - channel.position()) : 1;
  }

  @Override
  int read(ByteBuffer target) throws IOException {
    int before = target.position();
    int limit = target.limit();
    boolean isFull = true;
    while (isFull && target.position() < limit) {
      channel.read(target.limit((int) Math.min(limit, (long) target.position() + MAX_TRANSFER)));
      isFull = !target.hasRemaining();
    }
    return target.position() - before;
  }

  @Override
  void write(ByteBuffer source) throws IOException, InterruptedException {
    boolean appends = (flags & APPEND) != 0 && lastStatus.isRegular();
    if (appends && appender == null) {
      channel.position(channel.size());
    }
    writeFully(appends && appender != null ? appender : channel, source);
    if (appends) {
      channel.position(channel.size());
    }
    if ((flags & ANY_SYNC) != 0) {
      sync();
    }
  }

  static void writeFully(WritableByteChannel channel, ByteBuffer source)
      throws IOException, InterruptedException {
    for (int limit = source.limit(); source.position() < limit; ) {
      if (channel.write(
              source.limit((int) Math.min(limit, (long) source.position() + MAX_TRANSFER)))
          == 0) {
        // A pipe that another process made non-blocking is full.
        Thread.sleep(1);
      }
    }
  }

  void sync() throws IOException {
    if (channel instanceof FileChannel file) {
      file.force(true);
    }
  }

  void resize(long size) throws IOException {
    long position = channel.position();
    if (size <= channel.size()) {
      channel.truncate(size);
    } else {
      channel.position(size - 1).write(ByteBuffer.allocate(1));
    }
    channel.position(position);
  }

  @Override
  void close() throws IOException {
    try (channel) {
      if (appender != null) {
        appender.close();
      }
    }
  }
}
