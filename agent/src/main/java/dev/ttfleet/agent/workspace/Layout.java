package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.work.Source;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where things lie in a prepared tree, and what its tt-metal understands.
 *
 * @param metal tt-metal's folder, relative to the root; null if the tree holds none
 * @param oldUmd whether it holds a UMD before 0.9.2, which reads any PCI address as card 0
 * @param opensAllCards whether its UMD is from before {@code TT_VISIBLE_DEVICES}
 */
record Layout(@Nullable String metal, boolean oldUmd, boolean opensAllCards) {
    static final Layout PLAIN = new Layout(null, false, false);

    /** Where tt-metal lies in itself, in a built tt-mlir and in a built tt-xla. */
    private static final List<String> USUAL_PLACES = List.of(
            "",
            "third_party/tt-metal/src/tt-metal",
            "third_party/tt-mlir/src/tt-mlir/third_party/tt-metal/src/tt-metal");

    private static final Pattern VERSION = Pattern.compile("(\\d{1,6})\\.(\\d{1,6})\\.(\\d{1,6})");
    private static final Pattern PROJECT = Pattern.compile("(?is)\\bproject\\s*\\([^)]*?\\bVERSION\\s+([\\d.]+)");
    private static final int[] FIRST_WITH_PCI = {0, 9, 2};

    static Layout of(Path root, @Nullable String metalRoot) throws IOException {
        String metal = metalRoot != null
                ? metalRoot
                : USUAL_PLACES.stream()
                        .filter(it -> Files.isDirectory(root.resolve(it).resolve("tt_metal")))
                        .findFirst()
                        .orElse(null);
        if (metal == null) {
            return PLAIN;
        }
        if (!root.resolve(metal).normalize().startsWith(root.getParent()) || !Files.isDirectory(root.resolve(metal))) {
            throw new IOException("source.metal_root " + metal + " is not a folder of the tree");
        }
        Path umd = root.resolve(metal).resolve("tt_metal/third_party/umd");
        return new Layout(metal, isOld(umd), opensAllCards(umd, root.resolve(metal)));
    }

    /** By UMD's sources, or by its library in a tree that has none. */
    private static boolean opensAllCards(Path umd, Path metal) throws IOException {
        var files = new ArrayList<Path>();
        if (Files.isDirectory(umd.resolve("device"))) {
            try (Stream<Path> all = Files.walk(umd.resolve("device"))) {
                all.filter(it -> it.toString().matches(".*\\.(cpp|hpp|h)")).forEach(files::add);
            }
        }
        if (files.stream().noneMatch(it -> it.toString().endsWith(".cpp"))) {
            files.clear();
            Stream.of("build/lib/libdevice.so", "build/lib/libtt-umd.so")
                    .map(metal::resolve)
                    .filter(Files::isRegularFile)
                    .forEach(files::add);
        }
        for (Path file : files) {
            if (text(file).contains("TT_VISIBLE_DEVICES")) {
                return false;
            }
        }
        return !files.isEmpty();
    }

    /** The folders in which tt-metal writes {@code generated/} and {@code built/}. */
    static Set<Path> outputRoots(Path root, @Nullable String metalRoot) {
        return Set.copyOf(
                List.of(root, root.resolve(metalRoot == null ? "" : metalRoot).normalize()));
    }

    /** The name of the root's folder: the repository's own, as scripts beside it expect. */
    static String rootName(Source source) {
        String where = source.checkout() != null
                ? source.checkout().repo()
                : Objects.requireNonNull(source.hostPath()).path();
        String name = where.replaceAll("(/?\\.git)?/*$", "").replaceAll("(?s).*[/:]", "");
        if (!name.matches("\\w[\\w.-]{0,60}")) {
            name = "tree";
        }
        while (source.beside().containsKey(name)) {
            name += "_";
        }
        return name;
    }

    private static boolean isOld(Path umd) throws IOException {
        Matcher version = VERSION.matcher(text(umd.resolve("VERSION")));
        if (!version.find()) {
            Matcher project = PROJECT.matcher(text(umd.resolve("CMakeLists.txt")));
            version = VERSION.matcher(project.find() ? project.group(1) : "");
            if (!version.find()) {
                // A UMD that states no version is from before it had any.
                return !Folders.children(umd).isEmpty();
            }
        }
        int[] found = {
            Integer.parseInt(version.group(1)), Integer.parseInt(version.group(2)), Integer.parseInt(version.group(3))
        };
        return Arrays.compare(found, FIRST_WITH_PCI) < 0;
    }

    private static String text(Path file) throws IOException {
        return Files.isRegularFile(file) ? Files.readString(file, StandardCharsets.ISO_8859_1) : "";
    }
}
