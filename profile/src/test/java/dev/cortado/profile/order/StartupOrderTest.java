package dev.cortado.profile.order;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cortado.profile.Reference;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
  void flagsAndNumbersAreReadAsLlvmReadsThem() throws IOException {
    assertThat(parse(TEXT.replace("temporal_prof", "Temporal_PROF")).traces()).hasSize(2);
    for (String sixteen : List.of("16", "0x10", "0X10", "0b10000", "0o20", "020")) {
      assertThat(parse(TEXT.replace("\n3\n", "\n" + sixteen + "\n")).traces().get(1).weight())
          .isEqualTo(16);
    }
    assertThat(parse(TEXT.replace("\n3\n", "\n18446744073709551615\n")).traces().get(1).weight())
        .isEqualTo(Long.MAX_VALUE);
    for (String bad : List.of("+3", "-3", "09", "0x", "18446744073709551616")) {
      assertThatThrownBy(() -> parse(TEXT.replace("\n3\n", "\n" + bad + "\n")))
          .hasMessageContaining("line 8: expected the weight");
    }
  }

  @Test
  void anIndexedProfileMustHashWithMd5() throws IOException {
    ByteBuffer file = ByteBuffer.allocate(160).order(ByteOrder.LITTLE_ENDIAN);
    long[] header = {0x8169_666F_7270_6CFFL, 1L << 63 | 10, 0, 0, 64, 0, 0, 120};
    long[] buckets = {1, 1, 88};
    file.asLongBuffer().put(header).put(buckets);
    file.position(88).putShort((short) 1).putLong(77).putLong(4).putLong(0);
    file.put("main".getBytes(UTF_8));
    file.position(120).asLongBuffer().put(new long[] {1, 1, 5, 1, 77});
    TemporalProfile read = TemporalProfile.read("t", new ByteArrayInputStream(file.array()));
    assertThat(read.names()).containsExactly("main");
    assertThat(read.traces()).extracting(TemporalProfile.Trace::weight).containsExactly(5L);
    file.putLong(24, 1);
    assertThatThrownBy(() -> TemporalProfile.read("t", new ByteArrayInputStream(file.array())))
        .hasMessage("t: at byte 24: the names are hashed in an unknown way");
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
