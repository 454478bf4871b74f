package dev.cortado.wasi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open directory. */
final class Directory extends NamedFile {
  private static final int ENTRY_BYTES = 24;

  /** The name that the guest knows a mounted directory by, or null for one that it opened. */
  final @Nullable String mountName;

  /** The names as of the last rewind. A cookie is an index into them. */
  private @Nullable List<Path> entries;

  Directory(Place place, @Nullable String mountName) {
    super(place);
    this.mountName = mountName;
    rights = Rights.OF_DIRECTORY;
  }

  @Override
  FileStatus status() throws IOException {
    place.checkUnchanged();
    return FileStatus.of(place.path());
  }

  @Override
  int read(ByteBuffer target) throws Errno {
    throw new Errno(Errno.ISDIR);
  }

  /** Writes entries from a cookie on. The last is cut off if it does not fit, as WASI wants. */
  void list(long cookie, ByteBuffer target) throws IOException {
    place.checkUnchanged();
    if (cookie == 0 || entries == null) {
      entries = readEntries();
    }
    for (long index = cookie;
        index >= 0 && index < entries.size() && target.hasRemaining();
        index++) {
      Path entry = entries.get((int) index);
      byte[] name =
          (index == 0 ? "." : index == 1 ? ".." : entry.getFileName().toString()).getBytes(UTF_8);
      try {
        FileStatus status = FileStatus.of(entry);
        ByteBuffer encoded = Arguments.structure(ENTRY_BYTES + name.length);
        encoded
            .putLong(index + 1)
            .putLong(status.inode())
            .putInt(name.length)
            .putInt(status.type())
            .put(name);
        target.put(encoded.slice(0, Math.min(encoded.capacity(), target.remaining())));
      } catch (NoSuchFileException removedSince) {
        // It is simply no longer listed.
      }
    }
  }

  private List<Path> readEntries() throws IOException {
    // The JDK would wait on a named pipe that has taken the directory's name.
    Errno.require(place.existing().isDirectory(), Errno.NOENT);
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(place.path())) {
      for (Path entry : stream) {
        found.add(entry);
      }
    }
    Collections.sort(found);
    found.addAll(
        0,
        List.of(
            place.path(),
            place.isRoot() ? place.path() : requireNonNull(place.path().getParent())));
    return found;
  }
}
