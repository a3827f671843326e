package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What every test of the pages has: a browser, a fleet, and a check that no script broke. */
@ExtendWith(SharedFleet.class)
abstract class InBrowser {
    static final String MARKUP = "<img src=x></script><b>";
    static Browser browser;
    static Path downloads;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path saved) throws IOException {
        downloads = saved;
        browser = new Browser(saved);
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void nothingBrokeAndTextStayedText() {
        int images = browser.all("img").size();
        browser.open("about:blank");
        assertThat(browser.complaints()).isEmpty();
        assertThat(images).isZero();
    }

    static String url(Fleet fleet, String page) {
        return fleet.variables().get("TTFLEET_SERVER") + "/#" + page;
    }

    static void visit(Fleet fleet, String page) {
        browser.signIn(url(fleet, page), fleet.variables().get("TTFLEET_TOKEN"));
    }

    void openReportFile(Fleet fleet, String job) throws IOException {
        String html = fleet.ttfleet("report", job, "--format", "html").exited(0).out();
        browser.open(
                Files.writeString(folder.resolve("report.html"), html).toUri().toString());
    }
}
