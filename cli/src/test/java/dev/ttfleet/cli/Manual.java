package dev.ttfleet.cli;

import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The manual's pages under a folder, which is the checkout or a package's. */
public final class Manual {
    private Manual() {}

    /** Each relative link that leads to no file or no heading, with its page. */
    public static List<String> brokenLinks(Path root) throws IOException {
        var pages = new ArrayList<>(List.of(root.resolve("README.md"), root.resolve("bench/README.md")));
        Folders.children(root.resolve("docs")).stream()
                .filter(it -> it.toString().endsWith(".md"))
                .forEach(pages::add);
        var broken = new ArrayList<String>();
        for (Path page : pages) {
            for (String link : outsideCodeBlocks("]\\((?!https?://)([^) ]+)\\)", page)) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                if (!Files.exists(target, LinkOption.NOFOLLOW_LINKS)
                        || (parts.length == 2 && anchors(target).noneMatch(parts[1]::equals))) {
                    broken.add(link + " in " + root.relativize(page));
                }
            }
        }
        return broken;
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
}
