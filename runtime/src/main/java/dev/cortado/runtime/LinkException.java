package dev.cortado.runtime;

/**
 * A module cannot be loaded or instantiated: an import is missing or unfit, or a limit is passed.
 */
public final class LinkException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  /** An exception whose message names the cause. */
  public LinkException(String message) {
    super(message);
  }
}
