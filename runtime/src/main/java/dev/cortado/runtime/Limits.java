package dev.cortado.runtime;

/**
 * Caps on what one instance may allocate. Growth past a cap fails as the guest expects, with -1; a
 * module that starts above one cannot be instantiated.
 *
 * @param memoryBytes the most bytes in all the memories that the instance defines
 * @param tableElements the most elements in all the tables that the instance defines
 */
public record Limits(long memoryBytes, long tableElements) {
  /** No caps but {@link Memory#MAX_PAGES} and {@link Table#MAX_ELEMENTS} for each. */
  public static final Limits DEFAULT = new Limits(Long.MAX_VALUE, Long.MAX_VALUE);

  /** Refuses negative caps. */
  public Limits {
    if (memoryBytes < 0 || tableElements < 0) {
      throw new IllegalArgumentException("a limit cannot be negative");
    }
  }

  /** These limits with another cap on memory. */
  public Limits withMemoryBytes(long bytes) {
    return new Limits(bytes, tableElements);
  }

  /** These limits with another cap on tables. */
  public Limits withTableElements(long elements) {
    return new Limits(memoryBytes, elements);
  }
}
