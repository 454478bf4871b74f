package dev.cortado.wasi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A path at or below the root of a mount, with no link in it but perhaps its last name.
 *
 * <p>This is the sandbox. The file system never follows a link for the guest: {@link #resolve}
 * takes a path one name at a time, reads links itself, and refuses to go above where it began.
 */
record Place(Path root, String guestRoot, Path path, boolean writable) {
  /** Linux's limit. */
  private static final int MAX_LINKS = 40;

  boolean isRoot() {
    return path.equals(root);
  }

  Place at(Path other) {
    return new Place(root, guestRoot, other, writable);
  }

  Path writablePath() throws Errno {
    Errno.require(writable, Errno.ROFS);
    return path;
  }

  /** Fails if a name on the way here has been replaced by a link since it was resolved. */
  void checkUnchanged() throws Errno {
    for (Path above = path; above != null && !above.equals(root); above = above.getParent()) {
      Errno.require(!Files.isSymbolicLink(above), Errno.NOENT);
    }
  }

  /** Where a guest's path leads from this directory. Only its last name need not exist. */
  Place resolve(String guestPath, boolean followsLastLink) throws IOException {
    checkUnchanged();
    Deque<String> names = new ArrayDeque<>();
    prepend(guestPath, names);
    Path current = path;
    int depth = 0;
    for (int links = 0; !names.isEmpty(); ) {
      String name = names.pop();
      if (name.equals("..")) {
        Errno.require(depth-- > 0, Errno.PERM);
        current = requireNonNull(current.getParent());
      } else if (!name.isEmpty() && !name.equals(".")) {
        Path next = child(current, name);
        BasicFileAttributes found = attributes(next, isOnlySlashes(names));
        if (found != null && found.isSymbolicLink() && (followsLastLink || !names.isEmpty())) {
          Errno.require(++links <= MAX_LINKS, Errno.LOOP);
          String target = linkTarget(next);
          if (target.startsWith("/")) {
            // An absolute link names a place as the guest sees it, which must be in this mount.
            String prefix = guestRoot.endsWith("/") ? guestRoot : guestRoot + "/";
            Errno.require(isRoot() && (target + "/").startsWith(prefix), Errno.PERM);
            target = "./" + target.substring(prefix.length() - 1);
            current = root;
            depth = 0;
          }
          prepend(target, names);
          continue;
        }
        Errno.require(found == null || names.isEmpty() || found.isDirectory(), Errno.NOTDIR);
        // A Windows junction is a directory that leads elsewhere.
        Errno.require(found == null || !(found.isDirectory() && found.isOther()), Errno.PERM);
        current = next;
        depth++;
      }
    }
    return at(current);
  }

  /** What a link holds, with the guest's separator. */
  static String linkTarget(Path link) throws IOException {
    return Files.readSymbolicLink(link)
        .toString()
        .replace(link.getFileSystem().getSeparator(), "/");
  }

  private static void prepend(String guestPath, Deque<String> names) throws Errno {
    Errno.require(!guestPath.isEmpty(), Errno.NOENT);
    Errno.require(!guestPath.startsWith("/"), Errno.PERM);
    String[] parts = guestPath.split("/", -1);
    for (int i = parts.length - 1; i >= 0; i--) {
      names.push(parts[i]);
    }
  }

  private static boolean isOnlySlashes(Deque<String> names) {
    for (String name : names) {
      if (!name.isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** Refuses a name that this file system reads as more than one, such as one with a backslash. */
  private static Path child(Path directory, String name) throws Errno {
    Path child = directory.resolve(name);
    Errno.require(
        directory.equals(child.getParent()) && child.equals(child.normalize()), Errno.PERM);
    return child;
  }

  private static @Nullable BasicFileAttributes attributes(Path path, boolean mayBeAbsent)
      throws IOException {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    } catch (NoSuchFileException e) {
      Errno.require(mayBeAbsent, Errno.NOENT);
      return null;
    }
  }

  /** The attributes of what is here, or null if nothing is. */
  @Nullable BasicFileAttributes find() throws IOException {
    return attributes(path, true);
  }

  BasicFileAttributes existing() throws IOException {
    return requireNonNull(attributes(path, false));
  }
}
