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
  private Main() {}

  /** Runs the command line and exits with its status. */
  public static void main(String[] args) {
    PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
    System.exit(execute(out, new PrintWriter(System.err, true, UTF_8), args));
  }

  /** Runs a command line and returns its exit status. Commands get the writers from picocli. */
  static int execute(PrintWriter out, PrintWriter err, String... args) {
    UserError error;
    try {
      List<String> words = List.of(args);
      RunCommand run =
          words.indexOf("run") == 0 ? RunCommand.parseQuickly(words.subList(1, args.length)) : null;
      if (run != null) {
        return run.call();
      }
      Subcommand asked = args.length == 0 ? null : Subcommand.named(args[0]);
      List<Subcommand> loaded = asked == null ? List.of(Subcommand.values()) : List.of(asked);
      int status = Picocli.execute(loaded, out, err, args);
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
}
