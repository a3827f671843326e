package dev.ttfleet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The links between the manual's pages, which break silently when a heading or a file is renamed. */
class ManualTest {
    @Test
    void everyRelativeLinkLeadsToAFileAndAHeading() throws IOException {
        assertThat(Manual.brokenLinks(Path.of(".."))).isEmpty();
    }

    @Test
    void aLinkToNoFileOrNoHeadingIsSeen(@TempDir Path root) throws IOException {
        Files.writeString(root.resolve("README.md"), "# The top\n[a](#the-top) [b](#the-end) [c](docs/none.md)");
        Files.writeString(Files.createDirectory(root.resolve("bench")).resolve("README.md"), "");
        assertThat(Manual.brokenLinks(root)).containsExactly("#the-end in README.md", "docs/none.md in README.md");
    }
}
