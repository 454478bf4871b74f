package dev.cortado.wasi;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.NotLinkException;
import java.util.Map;

/** The failure of a system call, with its number in WASI. */
final class Errno extends IOException {
  private static final long serialVersionUID = 1;

  static final int ACCES = 2;
  static final int AGAIN = 6;
  static final int BADF = 8;
  static final int DQUOT = 19;
  static final int EXIST = 20;
  static final int FBIG = 22;
  static final int ILSEQ = 25;
  static final int INVAL = 28;
  static final int IO = 29;
  static final int ISDIR = 31;
  static final int LOOP = 32;
  static final int MFILE = 33;
  static final int MLINK = 34;
  static final int NAMETOOLONG = 37;
  static final int NOENT = 44;
  static final int NOSPC = 51;
  static final int NOTDIR = 54;
  static final int NOTEMPTY = 55;
  static final int NOTSOCK = 57;
  static final int NOTSUP = 58;
  static final int PERM = 63;
  static final int PIPE = 64;
  static final int ROFS = 69;
  static final int SPIPE = 70;
  static final int XDEV = 75;
  static final int NOTCAPABLE = 76;

  /** Java passes on the remaining causes only as the operating system's words. */
  private static final Map<String, Integer> BY_WORDS =
      Map.ofEntries(
          Map.entry("Not a directory", NOTDIR),
          Map.entry("Is a directory", ISDIR),
          Map.entry("not empty", NOTEMPTY),
          Map.entry("name too long", NAMETOOLONG),
          Map.entry("No space left", NOSPC),
          Map.entry("quota exceeded", DQUOT),
          Map.entry("File too large", FBIG),
          Map.entry("Too many open files", MFILE),
          Map.entry("Too many links", MLINK),
          Map.entry("Illegal seek", SPIPE),
          Map.entry("Broken pipe", PIPE),
          Map.entry("Read-only file system", ROFS),
          Map.entry("cross-device", XDEV),
          Map.entry("Invalid argument", INVAL),
          Map.entry("not permitted", PERM));

  private final int number;

  Errno(int number) {
    this.number = number;
  }

  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }

  /** Fails with the given number unless the condition holds. */
  static void require(boolean condition, int number) throws Errno {
    if (!condition) {
      throw new Errno(number);
    }
  }

  static int of(IOException failure) {
    if (failure instanceof Errno errno) {
      return errno.number;
    } else if (failure instanceof NoSuchFileException) {
      return NOENT;
    } else if (failure instanceof FileAlreadyExistsException) {
      return EXIST;
    } else if (failure instanceof DirectoryNotEmptyException) {
      return NOTEMPTY;
    } else if (failure instanceof NotDirectoryException) {
      return NOTDIR;
    } else if (failure instanceof AccessDeniedException) {
      return ACCES;
    } else if (failure instanceof NotLinkException) {
      return INVAL;
    } else if (failure instanceof CharacterCodingException) {
      return ILSEQ;
    } else if (failure instanceof AtomicMoveNotSupportedException) {
      return XDEV;
    }
    String words =
        failure instanceof FileSystemException cause ? cause.getReason() : failure.getMessage();
    for (Map.Entry<String, Integer> known : BY_WORDS.entrySet()) {
      if (words != null && words.contains(known.getKey())) {
        return known.getValue();
      }
    }
    return IO;
  }
}
