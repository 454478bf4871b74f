package dev.cortado.profile.order;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cortado.profile.Reference;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartupOrderTest {
  private static final String TEXT =
      ":ir\n:temporal_prof_traces\n# count\n2\n2\n1\nmain,a.c;helper,x\n3\nmain,y,x\n\nmain\n1\n1\n1\n";

  private static TemporalProfile parse(String text) throws IOException {
    return TemporalProfile.read("t", new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource({"sqlite,10,267842", "synthetic-3k,8,38781", "synthetic-100k,8,46013978"})
  void matchesLlvmWithItsAlgorithmAndBeatsItWithOurs(String name, int setAside, double llvmArea)
      throws IOException {
    Path folder = Reference.folder("order");
    TemporalProfile all = TemporalProfile.read(folder.resolve(name + ".proftext.gz"));
    int kept = all.traces().size() - setAside;
    TemporalProfile training = new TemporalProfile(all.names(), all.traces().subList(0, kept));
    List<TemporalProfile.Trace> tests = all.traces().subList(kept, all.traces().size());
    int[] asLlvm = StartupOrder.asLlvm(training);
    assertThat(Paging.UNSIZED.area(asLlvm, tests)).isEqualTo(llvmArea);
    List<String> expected =
        Reference.text(folder.resolve(name + ".test" + setAside + ".order.gz"))
            .lines()
            .filter(line -> !line.startsWith("#"))
            .toList();
    assertThat(
            Arrays.stream(asLlvm)
                .mapToObj(function -> BinaryOrder.symbolOf(all.names().get(function)))
                .toList()
                .equals(expected))
        .isTrue();
    int[] ours = StartupOrder.of(training, Paging.UNSIZED);
    assertThat(Arrays.stream(ours).sorted().toArray())
        .isEqualTo(Arrays.stream(asLlvm).sorted().toArray());
    assertThat(Paging.UNSIZED.area(ours, tests)).isLessThan(llvmArea);
  }

  @Test
  void filesAsPeopleSaveThemReadAlike() throws IOException {
    TemporalProfile clean = parse(TEXT);
    assertThat(clean.names()).containsExactly("main", "a.c;helper", "x", "y");
    assertThat(clean.traces()).extracting(TemporalProfile.Trace::weight).containsExactly(1L, 3L);
    for (String variant :
        List.of(
            TEXT.replace("\n", "\r\n"),
            "\uFEFF" + TEXT,
            TEXT.replace("\n", "\n\n"),
            TEXT.replace("x\n", " x, \n"))) {
      assertThat(parse(variant)).usingRecursiveComparison().isEqualTo(clean);
    }
  }

  @Test
  void damageIsNamedWithItsLine() {
    assertThatThrownBy(() -> parse(TEXT.replace("\n3\n", "\nheavy\n")))
        .hasMessage("t: line 8: expected the weight of trace 2 of 2, but found 'heavy'");
    assertThatThrownBy(() -> parse(TEXT.substring(0, TEXT.indexOf("main,y"))))
        .hasMessageContaining("line 8: the file ends");
    assertThatThrownBy(() -> parse("?rforpl?")).hasMessageContaining("llvm-profdata merge");
    assertThatThrownBy(() -> parse(":ir\nmain\n")).hasMessageContaining("no traces");
  }
}
