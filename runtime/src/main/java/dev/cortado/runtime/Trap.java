package dev.cortado.runtime;

import java.util.ArrayList;
import java.util.List;

/**
 * Ends a guest's call abruptly. No guest can catch it. In its stack trace, guest functions stand
 * under their own names, with their offsets in the module.
 */
public final class Trap extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The class name of a guest's frame in a stack trace. Its file name is the offset, in hex. */
  public static final String GUEST_CLASS = "<wasm>";

  /** Why a guest trapped. */
  public enum Kind {
    UNREACHABLE("unreachable"),
    MEMORY_OUT_OF_BOUNDS("out of bounds memory access"),
    TABLE_OUT_OF_BOUNDS("out of bounds table access"),
    ARRAY_OUT_OF_BOUNDS("out of bounds array access"),
    DIVISION_BY_ZERO("integer divide by zero"),
    INTEGER_OVERFLOW("integer overflow"),
    INVALID_CONVERSION("invalid conversion to integer"),
    UNDEFINED_ELEMENT("undefined element"),
    UNINITIALIZED_ELEMENT("uninitialized element"),
    SIGNATURE_MISMATCH("indirect call type mismatch"),
    NULL_REFERENCE("null reference"),
    CAST_FAILURE("cast failure"),
    STACK_EXHAUSTED("call stack exhausted"),
    HEAP_EXHAUSTED("out of heap space"),
    INTERRUPTED("interrupted"),
    DEADLINE_EXCEEDED("deadline exceeded");

    private final String message;

    Kind(String message) {
      this.message = message;
    }
  }

  /** A guest function that was running, and the module offset of its current instruction. */
  public record Frame(String function, int offset) {}

  private final Kind kind;

  /** A trap, which a host function may also throw. */
  public Trap(Kind kind) {
    super(kind.message);
    this.kind = kind;
  }

  /** Why the guest trapped. */
  public Kind kind() {
    return kind;
  }

  /** The guest's frames, innermost first, once the trap has left the guest. */
  public List<Frame> guestStack() {
    List<Frame> frames = new ArrayList<>();
    for (StackTraceElement element : getStackTrace()) {
      if (element.getClassName().equals(GUEST_CLASS)) {
        frames.add(new Frame(element.getMethodName(), Integer.decode(element.getFileName())));
      }
    }
    return frames;
  }
}
