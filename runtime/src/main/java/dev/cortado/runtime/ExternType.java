package dev.cortado.runtime;

/** The type of an import or an export. */
public sealed interface ExternType
    permits FunctionType,
        ExternType.OfTable,
        ExternType.OfMemory,
        ExternType.OfGlobal,
        ExternType.OfTag {
  /** The maximum of a table or memory that declares none. Sizes are unsigned. */
  long UNBOUNDED = -1;

  /** A table, with its sizes in elements. */
  record OfTable(ValueType element, long minimum, long maximum, boolean is64)
      implements ExternType {}

  /** A memory, with its sizes in pages. */
  record OfMemory(long minimum, long maximum, boolean is64) implements ExternType {}

  /** A global variable. */
  record OfGlobal(ValueType value, boolean mutable) implements ExternType {}

  /** An exception tag, whose payload is the parameters of {@code signature}. */
  record OfTag(FunctionType signature) implements ExternType {}
}
