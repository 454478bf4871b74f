package dev.cortado.wasi;

/** An open file or directory of a mounted file system. */
abstract class NamedFile extends OpenFile {
  /** Where it was opened, or where this guest has renamed it to since. */
  Place place;

  NamedFile(Place place) {
    this.place = place;
  }
}
