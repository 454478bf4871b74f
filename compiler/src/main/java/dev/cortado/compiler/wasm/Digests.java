package dev.cortado.compiler.wasm;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Content hashes. */
public final class Digests {
  private Digests() {}

  /** The SHA-256 of the bytes. */
  public static byte[] sha256(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("every JVM has SHA-256", e);
    }
  }
}
