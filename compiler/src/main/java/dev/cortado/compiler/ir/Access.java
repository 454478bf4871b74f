package dev.cortado.compiler.ir;

/**
 * How a load or store is done.
 *
 * @param checked whether it must check its bounds, as no earlier check covers it
 */
public record Access(Width width, boolean checked) {
  /** What is moved. Bytes and shorts are loaded with their sign. */
  public enum Width {
    BYTE(1, Kind.INT),
    SHORT(2, Kind.INT),
    INT(4, Kind.INT),
    LONG(8, Kind.LONG),
    FLOAT(4, Kind.FLOAT),
    DOUBLE(8, Kind.DOUBLE);

    public final int bytes;
    public final Kind kind;

    Width(int bytes, Kind kind) {
      this.bytes = bytes;
      this.kind = kind;
    }

    /** The width that moves so many bytes of a value of the given kind. */
    public static Width of(Kind kind, int bytes) {
      if (!kind.isInteger()) {
        return kind == Kind.FLOAT ? FLOAT : DOUBLE;
      }
      return bytes == 1 ? BYTE : bytes == 2 ? SHORT : bytes == 4 ? INT : LONG;
    }
  }

  /**
   * Whether it is an instruction on the memory's array, and not a call of an accessor. Wider
   * accesses would need their VarHandle in line, which was no faster once warm, and much slower
   * until then.
   */
  public boolean isDirect() {
    return !checked && width == Width.BYTE;
  }
}
