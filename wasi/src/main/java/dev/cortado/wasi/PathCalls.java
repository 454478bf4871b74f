package dev.cortado.wasi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The system calls on paths, each of which is relative to an open directory. */
final class PathCalls {
  /**
   * Held to resolve a path and use it, and exclusively to put a link under a name. Otherwise one
   * guest could swap a link in after another had checked the name.
   */
  static final ReadWriteLock NAMES = new ReentrantReadWriteLock();

  private static final int FOLLOW_LINKS = 1;

  // The flags of path_open.
  static final int CREATE = 1;
  static final int MUST_BE_DIRECTORY = 2;
  static final int EXCLUSIVE = 4;
  static final int TRUNCATE = 8;
  private static final int ALL_OPEN_FLAGS = 15;

  private final OpenFiles files;

  PathCalls(OpenFiles files) {
    this.files = files;
  }

  void call(String name, Arguments call) throws IOException, InterruptedException {
    boolean placesLinks =
        name.equals("path_symlink") || name.equals("path_rename") || name.equals("path_link");
    Lock lock = placesLinks ? NAMES.writeLock() : NAMES.readLock();
    lock.lockInterruptibly();
    try {
      switch (name) {
        case "path_open" -> open(call);
        case "path_filestat_get" ->
            call.returnBytes(4, FileStatus.of(lookUp(call).path()).encode());
        case "path_filestat_set_times" -> FileStatus.setTimes(lookUp(call), call, 4);
        case "path_create_directory" -> {
          Place place = entry(call, 0, 1);
          Errno.require(place.find() == null, Errno.EXIST);
          Files.createDirectory(place.writablePath());
        }
        case "path_remove_directory" -> remove(entry(call, 0, 1), call.path(1), true);
        case "path_unlink_file" -> remove(resolve(call, 0, 1, false), call.path(1), false);
        case "path_readlink" -> readLink(call);
        case "path_symlink" -> symlink(call.path(0), newEntry(call, 2, 3));
        case "path_link" -> link(lookUp(call), newEntry(call, 4, 5));
        default -> rename(call);
      }
    } finally {
      lock.unlock();
    }
  }

  private Place resolve(Arguments call, int directory, int path, boolean followsLastLink)
      throws IOException {
    return files
        .get(call.i32(directory))
        .asDirectory()
        .place
        .resolve(call.path(path), followsLastLink);
  }

  /** The place that a directory, lookup flags and a path name, as the first arguments. */
  private Place lookUp(Arguments call) throws IOException {
    return resolve(call, 0, 2, (call.i32(1) & FOLLOW_LINKS) != 0);
  }

  /** The entry itself, even if it is a link and the path ends in a slash. */
  private Place entry(Arguments call, int directory, int path) throws IOException {
    String name = call.path(path);
    int end = name.length();
    while (end > 1 && name.charAt(end - 1) == '/') {
      end--;
    }
    return files
        .get(call.i32(directory))
        .asDirectory()
        .place
        .resolve(name.substring(0, end), false);
  }

  /** A place for something that is no directory. */
  private Place newEntry(Arguments call, int directory, int path) throws IOException {
    Place place = entry(call, directory, path);
    Errno.require(place.find() == null, Errno.EXIST);
    Errno.require(!call.path(path).endsWith("/"), Errno.NOENT);
    return place;
  }

  private void open(Arguments call) throws IOException, InterruptedException {
    int how = call.i32(4);
    Errno.require(
        (how & ~ALL_OPEN_FLAGS) == 0 && (call.i32(7) & ~OpenFile.ALL_FLAGS) == 0, Errno.INVAL);
    boolean isExclusive = (how & (CREATE | EXCLUSIVE)) == (CREATE | EXCLUSIVE);
    Place place = isExclusive ? resolve(call, 0, 2, false) : lookUp(call);
    OpenFile parent = files.get(call.i32(0));
    long inherited = parent.inheritedRights;
    long rights = call.i64(5) & inherited;
    BasicFileAttributes found = place.find();
    Errno.require(found != null || (how & CREATE) != 0, Errno.NOENT);
    Errno.require(found == null || !isExclusive, Errno.EXIST);
    Errno.require(found == null || !found.isSymbolicLink(), Errno.LOOP);
    int descriptor = files.nextFree();
    // Traps before anything is opened if the result cannot be stored.
    call.returnInt(8, descriptor);
    OpenFile file;
    if (found != null && found.isDirectory()) {
      boolean wantsFile = (rights & Rights.WRITE) != 0 || (how & (CREATE | TRUNCATE)) != 0;
      Errno.require(!wantsFile, Errno.ISDIR);
      file = new Directory(place, null);
    } else {
      Errno.require((how & MUST_BE_DIRECTORY) == 0, found == null ? Errno.INVAL : Errno.NOTDIR);
      Errno.require(!call.path(2).endsWith("/"), Errno.ISDIR);
      Set<OpenOption> options = options(place, rights, found == null ? how : how & ~CREATE);
      boolean appends = (rights & Rights.WRITE) != 0 && (call.i32(7) & OpenFile.APPEND) != 0;
      file =
          found != null && found.isOther() && FileStatus.isNamedPipe(place.path())
              ? PipeOpener.open(place, options)
              : RegularFile.open(place, options, appends);
    }
    file.rights &= rights;
    file.inheritedRights = call.i64(6) & inherited;
    file.droppedRights = parent.droppedInheritedRights;
    file.droppedInheritedRights = parent.droppedInheritedRights;
    file.flags = call.i32(7);
    files.put(descriptor, file);
  }

  private static Set<OpenOption> options(Place place, long rights, int how) throws Errno {
    Set<OpenOption> options = new HashSet<>();
    boolean writes = (rights & Rights.WRITE) != 0;
    if (writes || (how & (CREATE | TRUNCATE)) != 0) {
      Errno.require(place.writable(), Errno.ROFS);
      options.add(StandardOpenOption.WRITE);
    }
    if ((rights & Rights.READ) != 0 || options.isEmpty()) {
      options.add(StandardOpenOption.READ);
    }
    if ((how & CREATE) != 0) {
      options.add(
          (how & EXCLUSIVE) != 0 ? StandardOpenOption.CREATE_NEW : StandardOpenOption.CREATE);
    }
    if ((how & TRUNCATE) != 0) {
      options.add(StandardOpenOption.TRUNCATE_EXISTING);
    }
    return options;
  }

  private static void remove(Place place, String path, boolean isDirectory) throws IOException {
    Errno.require(
        place.existing().isDirectory() == isDirectory, isDirectory ? Errno.NOTDIR : Errno.ISDIR);
    Errno.require(!place.isRoot() && !endsInDots(path), Errno.INVAL);
    Files.delete(place.writablePath());
  }

  /** Whether the last name is "." or "..", which can be neither removed nor renamed. */
  private static boolean endsInDots(String path) {
    String[] names = path.split("/", 0);
    String last = names[names.length - 1];
    return last.equals(".") || last.equals("..");
  }

  private void readLink(Arguments call) throws IOException {
    Place place = resolve(call, 0, 1, false);
    Errno.require(place.existing().isSymbolicLink(), Errno.INVAL);
    byte[] bytes = Place.linkTarget(place.path()).getBytes(UTF_8);
    ByteBuffer buffer = call.buffer(3);
    call.returnInt(5, buffer.put(bytes, 0, Math.min(bytes.length, buffer.remaining())).position());
  }

  /** Any target may be stored, as it is checked when it is followed. */
  private static void symlink(String target, Place place) throws IOException {
    Errno.require(!target.isEmpty(), Errno.NOENT);

    Files.createSymbolicLink(place.writablePath(), place.path().getFileSystem().getPath(target));
  }

  /** A second name would make a read-only file writable, so both mounts must be. */
  private static void link(Place existing, Place place) throws IOException {
    BasicFileAttributes found = existing.existing();
    Errno.require(!found.isDirectory(), Errno.PERM);
    requireSameFileSystem(existing, place);
    if (found.isSymbolicLink()) {
      // Some systems would follow the link, wherever it leads.
      Files.createSymbolicLink(
          place.writablePath(), Files.readSymbolicLink(existing.writablePath()));
    } else {
      Files.createLink(place.writablePath(), existing.writablePath());
    }
  }

  private static void requireSameFileSystem(Place first, Place second) throws Errno {
    Errno.require(first.path().getFileSystem().equals(second.path().getFileSystem()), Errno.XDEV);
  }

  private void rename(Arguments call) throws IOException {
    Place from = entry(call, 0, 1);
    Place to = entry(call, 3, 4);
    requireSameFileSystem(from, to);
    Errno.require(!endsInDots(call.path(1)) && !endsInDots(call.path(4)), Errno.INVAL);
    boolean isDirectory = from.existing().isDirectory();
    Errno.require(
        isDirectory || !(call.path(1).endsWith("/") || call.path(4).endsWith("/")), Errno.NOTDIR);
    if (from.path().equals(to.path())) {
      return;
    }
    Errno.require(
        !from.isRoot() && !to.isRoot() && !to.path().startsWith(from.path()), Errno.INVAL);
    BasicFileAttributes replaced = to.find();
    Errno.require(
        replaced == null || replaced.isDirectory() == isDirectory,
        isDirectory ? Errno.NOTDIR : Errno.ISDIR);
    Files.move(
        from.writablePath(),
        to.writablePath(),
        StandardCopyOption.ATOMIC_MOVE,
        StandardCopyOption.REPLACE_EXISTING);
    files.moved(from.path(), to);
  }
}
