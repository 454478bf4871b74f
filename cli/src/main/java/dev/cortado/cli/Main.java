package dev.cortado.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;

/** The {@code cortado} command: picks a subcommand, and turns bad input into one line. */
public final class Main {
  /** A reader that has seen enough, such as {@code head}, is no failure. */
  private static final class StandardOutput extends FileOutputStream {
    StandardOutput() {
      super(FileDescriptor.out);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        super.write(bytes, offset, length);
      } catch (IOException e) {
        if (!"Broken pipe".equals(e.getMessage())) {
          throw e;
        }
      }
    }
  }

  private Main() {}

  /** Runs the command line and exits with its status. */
  public static void main(String[] args) {
    PrintWriter out = new PrintWriter(new StandardOutput(), false, UTF_8);
    System.exit(execute(out, new PrintWriter(System.err, true, UTF_8), args));
  }

  /** Runs a command line and returns its exit status. Commands get the writers from picocli. */
  static int execute(PrintWriter out, PrintWriter err, String... args) {
    UserError error;
    try {
      int status = dispatch(out, err, args);
      if (out.checkError()) {
        throw new UserError("standard output: cannot be written");
      }
      return status;
    } catch (UserError e) {
      error = e;
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      error = UserError.of(null, e);
    } catch (OutOfMemoryError e) {
      error = new UserError("out of memory; raise the heap, as in CORTADO_JAVA_OPTS=-Xmx4g");
    } finally {
      out.flush();
      err.flush();
    }
    err.println("cortado: " + error.getMessage());
    err.flush();
    return error.status();
  }

  private static int dispatch(PrintWriter out, PrintWriter err, String[] args) throws IOException {
    Subcommand asked = args.length == 0 ? null : Subcommand.named(args[0]);
    if (asked == null) {
      return Picocli.execute(List.of(Subcommand.values()), out, err, args);
    }
    List<String> words = List.of(args).subList(1, args.length);
    RunCommand run = asked == Subcommand.RUN ? RunCommand.parseQuickly(words) : null;
    if (run != null) {
      return run.call();
    }
    boolean isDone =
        (asked == Subcommand.COMPILE && CompileCommand.runQuickly(words))
            || (asked == Subcommand.PROFILE && ProfileCommand.runQuickly(words, out))
            || (asked == Subcommand.ORDER && OrderCommand.runQuickly(words, out));
    return isDone ? 0 : Picocli.execute(List.of(asked), out, err, args);
  }
}
