package dev.cortado.wasi;

/** The guest called {@code proc_exit}. This unwinds it, and reaches whoever called it. */
public final class WasiExit extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  WasiExit(int status) {
    super(null, null, false, false);
    this.status = status;
  }

  /** The exit status. */
  public int status() {
    return status;
  }

  @Override
  public String getMessage() {
    return "the guest exited with status " + status;
  }
}
