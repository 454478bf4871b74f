package dev.cortado.wasi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Opens a named pipe, which waits for its other end and ignores interrupts.
 *
 * <p>So another thread does it, and {@link PathCalls#NAMES} is not held meanwhile. No link can be
 * swapped in, as the pipe is opened through a handle on its directory, and without following one.
 */
final class PipeOpener implements Callable<SeekableByteChannel> {
  private final SecureDirectoryStream<Path> directory;
  private final Path name;
  private final Set<OpenOption> options;

  private @Nullable SeekableByteChannel opened;
  private boolean isAbandoned;

  private PipeOpener(SecureDirectoryStream<Path> directory, Path name, Set<OpenOption> options) {
    this.directory = directory;
    this.name = name;
    this.options = options;
  }

  /** The caller holds the read lock of {@link PathCalls#NAMES}, before and after. */
  @SuppressWarnings("StreamResourceLeak") // The worker closes the directory.
  static RegularFile open(Place place, Set<OpenOption> options)
      throws IOException, InterruptedException {
    FileStatus status = FileStatus.of(place.path());
    DirectoryStream<Path> parent =
        Files.newDirectoryStream(requireNonNull(place.path().getParent()));
    if (!(parent instanceof SecureDirectoryStream<Path> directory)) {
      parent.close();
      throw new Errno(Errno.NOTSUP);
    }
    options.add(LinkOption.NOFOLLOW_LINKS);
    PipeOpener opener = new PipeOpener(directory, place.path().getFileName(), options);
    Future<SeekableByteChannel> channel = Workers.start(opener);
    PathCalls.NAMES.readLock().unlock();
    try {
      return new RegularFile(place, Workers.await(channel), null, status);
    } catch (InterruptedException e) {
      opener.abandon();
      throw e;
    } finally {
      PathCalls.NAMES.readLock().lock();
    }
  }

  @Override
  public SeekableByteChannel call() throws IOException {
    try (directory) {
      SeekableByteChannel channel = directory.newByteChannel(name, options);
      synchronized (this) {
        opened = channel;
        if (isAbandoned) {
          channel.close();
        }
      }
      return channel;
    }
  }

  private synchronized void abandon() {
    isAbandoned = true;
    try {
      if (opened != null) {
        opened.close();
      }
    } catch (IOException e) {
      // Nothing was written, and the guest is being stopped.
    }
  }
}
