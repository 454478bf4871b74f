package dev.cortado.viewer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import dev.cortado.profile.CallGraph;
import dev.cortado.profile.Profile;
import dev.cortado.viewer.dump.DumpedGraph;
import dev.cortado.viewer.page.Page;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the page in headless Chromium. */
class PageTest {
  @TempDir Path folder;

  private void inBrowser(String html, Consumer<com.microsoft.playwright.Page> use)
      throws IOException {
    Optional<Path> chromium =
        Arrays.stream(System.getenv("PATH").split(java.io.File.pathSeparator))
            .map(entry -> Path.of(entry, "chromium"))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(chromium.isPresent(), "needs chromium on the PATH");
    List<String> complaints = new ArrayList<>();
    try (Playwright playwright =
            Playwright.create(
                new Playwright.CreateOptions()
                    .setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        Browser browser =
            playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions().setExecutablePath(chromium.get()))) {
      var page = browser.newPage();
      page.onPageError(complaints::add);
      page.navigate(Files.writeString(folder.resolve("page.html"), html).toUri().toString());
      page.onRequest(request -> complaints.add("a request for " + request.url()));
      use.accept(page);
    }
    assertThat(complaints).isEmpty();
  }

  @Test
  void graphsCanBeExploredAndNamesStayText() throws IOException {
    String hostile = "</script><b>/*DATA*/";
    List<DumpedGraph> graphs =
        ReferenceGraphs.read(ReferenceGraphs.file("graphs/c2/GCD.xml.gz")).subList(0, 2);
    graphs.get(0).nodes().get(5).properties().put("name", hostile);
    inBrowser(
        Page.ofGraphs(hostile, graphs),
        page -> {
          assertThat(page.title()).isEqualTo(hostile);
          page.keyboard().press("/");
          page.keyboard().type("</script>");
          page.keyboard().press("Enter");
          assertThat(page.textContent("#found")).isEqualTo("1 found");
          assertThat(page.textContent("#details")).contains(hostile, "Inputs");
          assertThat(page.locator("b").count()).isZero();
          page.keyboard().press("Escape");
          Supplier<String> svg =
              () -> {
                try {
                  return Files.readString(page.waitForDownload(() -> page.click("#export")).path());
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              };
          assertThat(svg.get()).contains("&lt;/script&gt;&lt;b&gt;", " Phi<");
          page.uncheck("input[name=phi]");
          assertThat(svg.get()).doesNotContain(" Phi<");
          Set<Object> pictures = new HashSet<>();
          for (String key : List.of("1", "2", "3", "+", "ArrowDown", "]")) {
            page.keyboard().press(key);
            pictures.add(
                page.evaluate(
                    "() => new Promise(done => requestAnimationFrame(() => done(canvas.toDataURL())))"));
          }
          assertThat(pictures).hasSize(6);
          assertThat(page.textContent("#status"))
              .matches("Iter GVN 1: .* [1-9]\\d* new or changed, [1-9]\\d* removed");
        });
  }

  @Test
  void aProfileShowsItsHottestFunctions() throws IOException {
    Profile profile = Profile.read(ReferenceGraphs.file("pprof/sample.cpu.pb.gz"));
    inBrowser(
        Page.ofProfile("sample", CallGraph.of(profile, profile.sampleIndex(null))),
        page -> {
          page.locator("#list button").first().click();
          assertThat(page.textContent("#details"))
              .contains("runtime.mapiternext", "1.28s (72.73%)", "main.busyLoop");
        });
  }
}
