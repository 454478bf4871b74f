package dev.cortado.viewer.dump;

import java.io.IOException;

/** A fault in a dump, before its file's name is known. */
final class DamagedDump extends IOException {
  private static final long serialVersionUID = 1;

  DamagedDump(String place, String cause) {
    super(place + ": " + cause);
  }
}
