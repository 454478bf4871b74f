package dev.cortado.wasi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What {@code stat} tells. Times are in nanoseconds. */
record FileStatus(
    long device,
    long inode,
    int type,
    long links,
    long size,
    long accessed,
    long modified,
    long changed) {
  static final int UNKNOWN = 0;
  static final int BLOCK_DEVICE = 1;
  static final int CHARACTER_DEVICE = 2;
  static final int DIRECTORY = 3;
  static final int REGULAR = 4;
  static final int STREAM_SOCKET = 6;
  static final int SYMBOLIC_LINK = 7;

  // The kinds of file in a POSIX mode.
  private static final int S_IFMT = 0xF000;
  private static final int S_IFIFO = 0x1000;
  private static final int S_IFCHR = 0x2000;
  private static final int S_IFBLK = 0x6000;
  private static final int S_IFSOCK = 0xC000;

  // The flags of a call that sets times.
  private static final int ACCESSED = 1;
  private static final int MODIFIED = 4;
  private static final int ALL_TIME_FLAGS = 15;

  static FileStatus ofStream(boolean isTerminal) {
    return new FileStatus(0, 0, isTerminal ? CHARACTER_DEVICE : UNKNOWN, 1, 0, 0, 0, 0);
  }

  static FileStatus ofUnlisted(Path path) {
    return new FileStatus(0, inodeFrom(path), REGULAR, 1, 0, 0, 0, 0);
  }

  /** The status of a path itself, even if it is a link. */
  static FileStatus of(Path path) throws IOException {
    if (path.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      Map<String, Object> unix =
          Files.readAttributes(
              path,
              "unix:dev,ino,nlink,size,lastAccessTime,lastModifiedTime,ctime,isDirectory,isRegularFile,isSymbolicLink",
              LinkOption.NOFOLLOW_LINKS);
      int type =
          type(
              number(unix, "isDirectory") != 0,
              number(unix, "isRegularFile") != 0,
              number(unix, "isSymbolicLink") != 0);
      return new FileStatus(
          number(unix, "dev"),
          number(unix, "ino"),
          type == UNKNOWN ? specialType(path) : type,
          number(unix, "nlink"),
          number(unix, "size"),
          number(unix, "lastAccessTime"),
          number(unix, "lastModifiedTime"),
          number(unix, "ctime"));
    }
    BasicFileAttributes basic =
        Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    long modified = nanos(basic.lastModifiedTime());
    return new FileStatus(
        0,
        inodeFrom(basic.fileKey() != null ? basic.fileKey() : path),
        type(basic.isDirectory(), basic.isRegularFile(), basic.isSymbolicLink()),
        1,
        basic.size(),
        nanos(basic.lastAccessTime()),
        modified,
        modified);
  }

  /** A 64-bit hash, as programs take equal inodes for the same file. */
  private static long inodeFrom(Object identity) {
    long hash = 0xCBF2_9CE4_8422_2325L;
    for (byte next : identity.toString().getBytes(UTF_8)) {
      hash = (hash ^ next) * 0x100_0000_01B3L;
    }
    return hash;
  }

  private static int type(boolean isDirectory, boolean isRegular, boolean isLink) {
    return isLink ? SYMBOLIC_LINK : isDirectory ? DIRECTORY : isRegular ? REGULAR : UNKNOWN;
  }

  private static int specialType(Path path) throws IOException {
    return switch (posixKind(path)) {
      case S_IFCHR -> CHARACTER_DEVICE;
      case S_IFBLK -> BLOCK_DEVICE;
      case S_IFSOCK -> STREAM_SOCKET;
      default -> UNKNOWN;
    };
  }

  static boolean isNamedPipe(Path path) throws IOException {
    return path.getFileSystem().supportedFileAttributeViews().contains("unix")
        && posixKind(path) == S_IFIFO;
  }

  private static int posixKind(Path path) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS) & S_IFMT;
  }

  private static long number(Map<String, Object> attributes, String name) {
    Object value = attributes.get(name);
    return value instanceof Number number
        ? number.longValue()
        : value instanceof FileTime time ? nanos(time) : Boolean.TRUE.equals(value) ? 1 : 0;
  }

  private static long nanos(@Nullable FileTime time) {
    return time == null ? 0 : time.to(TimeUnit.NANOSECONDS);
  }

  boolean isRegular() {
    return type == REGULAR;
  }

  FileStatus withSize(long size) {
    return new FileStatus(device, inode, type, links, size, accessed, modified, changed);
  }

  ByteBuffer encode() {
    ByteBuffer out =
        Arguments.structure(64).putLong(device).putLong(inode).putLong(type).putLong(links);
    return out.putLong(size).putLong(accessed).putLong(modified).putLong(changed).flip();
  }

  /**
   * Sets a path's own times from three arguments: the access time, the modification time and flags.
   */
  static void setTimes(Place place, Arguments call, int first) throws IOException {
    Errno.require((call.i32(first + 2) & ~ALL_TIME_FLAGS) == 0, Errno.INVAL);
    FileTime accessed = chosenTime(call.i64(first), call.i32(first + 2), ACCESSED);
    FileTime modified = chosenTime(call.i64(first + 1), call.i32(first + 2), MODIFIED);
    // The JDK opens a file to set its times, and would wait for a pipe's other end.
    Errno.require(!isNamedPipe(place.writablePath()), Errno.NOTSUP);
    Files.getFileAttributeView(
            place.writablePath(), BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
        .setTimes(modified, accessed, null);
  }

  /** The flag above {@code given} asks for the current time instead. */
  private static @Nullable FileTime chosenTime(long nanos, int flags, int given) throws Errno {
    boolean isGiven = (flags & given) != 0;
    boolean isNow = (flags & given << 1) != 0;
    Errno.require(!(isGiven && isNow), Errno.INVAL);
    return isNow
        ? FileTime.from(Instant.now())
        : isGiven ? FileTime.from(nanos, TimeUnit.NANOSECONDS) : null;
  }
}
