package dev.cortado.wasi;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A guest's table of file descriptors. */
final class OpenFiles {
  /** So that one guest cannot use up the descriptors of the process. */
  private static final int MAX_OPEN = 4_096;

  private final List<@Nullable OpenFile> files = new ArrayList<>();

  /** Few guests ever give up a right, and the others need no check. */
  boolean hasDroppedRights;

  OpenFiles(Wasi.Builder grants) {
    files.add(new StandardStream.Input(grants.stdin, grants.terminals.get(0)));
    files.add(new StandardStream.Output(grants.stdout, grants.terminals.get(1)));
    files.add(new StandardStream.Output(grants.stderr, grants.terminals.get(2)));
    for (Wasi.Builder.Mount mount : grants.mounts) {
      try {
        Path root = mount.host().toRealPath();
        if (!Files.isDirectory(root)) {
          throw new NotDirectoryException(mount.host().toString());
        }
        files.add(
            new Directory(new Place(root, mount.guest(), root, mount.writable()), mount.guest()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  OpenFile get(int descriptor) throws Errno {
    OpenFile file = descriptor >= 0 && descriptor < files.size() ? files.get(descriptor) : null;
    if (file == null) {
      throw new Errno(Errno.BADF);
    }
    return file;
  }

  /** The lowest descriptor that is not in use. */
  int nextFree() throws Errno {
    int free = files.indexOf(null);
    if (free >= 0) {
      return free;
    }
    Errno.require(files.size() < MAX_OPEN, Errno.MFILE);
    files.add(null);
    return files.size() - 1;
  }

  void put(int descriptor, OpenFile file) {
    files.set(descriptor, file);
  }

  void close(int descriptor) throws IOException {
    OpenFile file = get(descriptor);
    files.set(descriptor, null);
    file.close();
  }

  void renumber(int from, int to) throws IOException {
    OpenFile file = get(from);
    if (from != to) {
      close(to);
      files.set(to, file);
      files.set(from, null);
    }
  }

  /** Lets what is open follow a rename. */
  void moved(Path from, Place to) {
    for (OpenFile file : files) {
      if (file instanceof NamedFile named
          && named.place.path().startsWith(from)
          && !named.place.isRoot()) {
        named.place = to.at(to.path().resolve(from.relativize(named.place.path())));
      }
    }
  }

  void closeAll() {
    IOException failure = null;
    for (int descriptor = 0; descriptor < files.size(); descriptor++) {
      try {
        if (files.get(descriptor) != null) {
          close(descriptor);
        }
      } catch (IOException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw new UncheckedIOException(failure);
    }
  }
}
