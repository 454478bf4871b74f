package dev.cortado.profile;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads an input whole, unpacking it if it is gzipped, as the formats here may or may not be. */
public final class Inflated {
  /** The most bytes that an input may hold, once unpacked. */
  public static final int MAX_BYTES = 1 << 30;

  private Inflated() {}

  /** A stream of the unpacked bytes. */
  public static InputStream stream(InputStream raw) throws IOException {
    InputStream in = new BufferedInputStream(raw, 1 << 16);
    in.mark(2);
    boolean isGzip = in.read() == 0x1F && in.read() == 0x8B;
    in.reset();
    return isGzip ? new BufferedInputStream(new GZIPInputStream(in, 1 << 16), 1 << 16) : in;
  }

  /** All of the unpacked bytes. */
  public static byte[] bytes(String name, InputStream raw) throws IOException {
    try {
      InputStream in = stream(raw);
      byte[] bytes = in.readNBytes(MAX_BYTES);
      if (in.read() >= 0) {
        throw new FileSystemException(name, null, "holds more than the limit of 1 GiB");
      }
      return bytes;
    } catch (EOFException e) {
      throw new FileSystemException(name, null, "is truncated: its gzip stream ends early");
    } catch (ZipException e) {
      throw new FileSystemException(name, null, "has a corrupt gzip stream: " + e.getMessage());
    }
  }
}
