package dev.cortado.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An exception that a guest threw and did not catch. It is also the Java form of an {@code exnref}.
 * It has no stack trace, which keeps throwing cheap.
 */
public abstract class GuestException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** For the runtime alone; use {@link Tag#exception}. */
  protected GuestException() {
    super(null, null, false, false);
  }

  /** The tag that it was thrown with. */
  public abstract Tag tag();

  /** The values thrown, boxed as {@link ValueType} lists. */
  public abstract List<@Nullable Object> payload();

  @Override
  public String getMessage() {
    return "uncaught guest exception " + payload();
  }
}
