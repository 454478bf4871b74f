package dev.cortado.runtime;

/** Something that one instance exports and another can import. */
public interface Extern {
  /** Its type, with the current size as the minimum of a table or memory. */
  ExternType type();
}
