package dev.ttfleet.agent.jit;

import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Reads the lists of files that a compile depended on: tt-metal's {@code *.dephash}, and the compiler's own {@code *.d}. */
final class DependencyLists {
    /** A line of a dephash file starts with a path, as C++ quotes it. */
    private static final Pattern QUOTED = Pattern.compile("(?m)^\"((?:[^\"\\\\]|\\\\.)*+)\"");

    /** In a rule of make, a word that is no target. */
    private static final Pattern PREREQUISITE = Pattern.compile("(?<!\\S)((?:[^\\s\\\\]|\\\\.)++)(?<!:)");

    private DependencyLists() {}

    /** The files that the lists in a folder name. A link's list is left out, as it names no source. */
    static Set<Path> in(Path folder) throws IOException {
        var files = new TreeSet<Path>();
        for (Path list : Folders.children(folder)) {
            String name = String.valueOf(list.getFileName());
            boolean hashes = name.endsWith(".o.dephash");
            if ((hashes || name.endsWith(".d")) && Files.isRegularFile(list)) {
                (hashes ? QUOTED : PREREQUISITE)
                        .matcher(new String(Files.readAllBytes(list), StandardCharsets.UTF_8))
                        .results()
                        .forEach(path -> files.add(Path.of(path.group(1).replaceAll("\\\\(.)", "$1"))));
            }
        }
        return files;
    }
}
