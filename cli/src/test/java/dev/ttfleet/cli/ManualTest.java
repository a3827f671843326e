package dev.ttfleet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The links between the manual's pages, which break silently when a heading or a file is renamed. */
class ManualTest {
    private static final Path README = Path.of("../README.md");

    private static Stream<Path> docs() throws IOException {
        return Folders.children(Path.of("../docs")).stream()
                .filter(it -> it.toString().endsWith(".md"));
    }

    static Stream<Path> pages() throws IOException {
        return Stream.concat(docs(), Stream.of(README, Path.of("../bench/README.md")));
    }

    private static List<String> outsideCodeBlocks(String regex, Path page) throws IOException {
        return Pattern.compile(regex)
                .matcher(Files.readString(page).replaceAll("(?s)```.*?```", ""))
                .results()
                .map(it -> it.group(1))
                .toList();
    }

    private static Stream<String> anchors(Path page) throws IOException {
        return outsideCodeBlocks("(?m)^#+ (.*)", page).stream()
                .map(it ->
                        it.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyRelativeLinkLeadsToAFileAndAHeading(Path page) throws IOException {
        for (String link : outsideCodeBlocks("]\\((?!https?://)([^) ]+)\\)", page)) {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
            assertThat(target).as("%s in %s", link, page).exists();
            if (parts.length == 2) {
                assertThat(anchors(target)).as("%s in %s", link, page).contains(parts[1]);
            }
        }
    }
}
