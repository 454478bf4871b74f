package dev.cortado.cli;

import dev.cortado.profile.order.BinaryOrder;
import dev.cortado.profile.order.ElfFunctions;
import dev.cortado.profile.order.Paging;
import dev.cortado.profile.order.StartupOrder;
import dev.cortado.profile.order.TemporalProfile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code cortado order}. */
@Command(
    name = "order",
    description =
        "Orders a native binary's functions from LLVM's traces, in place of 'llvm-profdata order'.")
@SuppressWarnings("NullAway.Init")
final class OrderCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "A .proftext or .profdata with temporal traces.")
  Path file;

  @Option(
      names = "--num-test-traces",
      paramLabel = "K",
      description = "Set the last K traces aside, and report their page-fault area.")
  int testTraces;

  @Mixin ProfileCommand.TextOutput output = new ProfileCommand.TextOutput();

  @Option(
      names = "--binary",
      paramLabel = "ELF",
      description = "Use this binary's function sizes, on pages of 4 KiB.")
  @Nullable Path binary;

  @Option(
      names = "--compression-weight",
      paramLabel = "W",
      description =
          "Also put similar code side by side. At 1, a shared run of bytes counts as a trace's prefix does.")
  float compressionWeight;

  @Option(names = "--llvm", description = "Use LLVM's algorithm unchanged.")
  boolean asLlvm;

  /** Does nothing and returns false unless the words are {@linkplain PlainArguments plain}. */
  static boolean runQuickly(List<String> words, PrintWriter out) throws IOException {
    PlainArguments plain = new PlainArguments(words, false);
    OrderCommand command = new OrderCommand();
    command.output.file = plain.takeOutput();
    String setAside = Objects.requireNonNullElse(plain.takeOne("--num-test-traces"), "0");
    if (plain.operands().size() != 1 || !setAside.matches("\\d{1,9}")) {
      return false;
    }
    command.testTraces = Integer.parseInt(setAside);
    command.file = Path.of(plain.operands().get(0));
    command.writeOrder(out);
    return true;
  }

  @Override
  public Integer call() throws IOException {
    if (!(compressionWeight == 0 || (compressionWeight >= 1e-9f && binary != null))
        || Float.isInfinite(compressionWeight)) {
      throw UserError.usage("--compression-weight needs a positive number, and --binary");
    }
    writeOrder(spec.commandLine().getOut());
    return 0;
  }

  private void writeOrder(PrintWriter out) throws IOException {
    Path target = output.distinctFrom(binary == null ? List.of(file) : List.of(file, binary));
    Outputs.writeText(target, out, orderFile());
  }

  private CharSequence orderFile() throws IOException {
    TemporalProfile all = TemporalProfile.read(file);
    int kept = all.traces().size() - testTraces;
    if (testTraces < 0 || kept <= 0) {
      throw new UserError(
          file,
          "--num-test-traces must be from 0 to "
              + (all.traces().size() - 1)
              + ", to leave a trace to order by");
    }
    TemporalProfile training = new TemporalProfile(all.names(), all.traces().subList(0, kept));
    Path elf = binary;
    BinaryOrder sized =
        elf == null
            ? null
            : UserError.in(elf, () -> new BinaryOrder(training, ElfFunctions.read(elf)));
    Paging paging = sized == null ? Paging.UNSIZED : sized.paging();
    int[] order =
        asLlvm
            ? StartupOrder.asLlvm(training)
            : sized == null ? StartupOrder.of(training, paging) : sized.order(compressionWeight);
    StringBuilder text = new StringBuilder("# Ordered " + order.length + " functions\n");
    if (testTraces > 0) {
      double area = paging.area(order, all.traces().subList(kept, all.traces().size()));
      text.append(
          String.format(Locale.ROOT, "# Total area under the page fault curve: %e\n", area));
    }
    text.append(
        "# Warning: Mach-O symbols may need a leading \"_\" before this list is passed to -order_file.\n");
    List<String> names = sized == null ? all.names() : sized.names();
    for (int function : order) {
      appendName(text, names.get(function));
    }
    return text;
  }

  /** A static function's file becomes a comment above it. */
  private static void appendName(StringBuilder text, String name) {
    int split = name.indexOf(';');
    if (split >= 0) {
      text.append("# ").append(name, 0, split).append('\n');
    }
    text.append(name.substring(split + 1)).append('\n');
  }
}
