package dev.ttfleet.cli.send;

import dev.ttfleet.common.api.Upload;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.text.Credentials;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A user's repository or submodule, seen through a scratch folder. Git reads the user's objects, and writes new ones and
 * the index only there.
 */
final class LocalRepository {
    private static final String GITLINK = "160000 ";

    /** Settings by which merely reading would write in the repository, run the user's hooks, or refuse a file. */
    private static final String READ_ONLY = "'core.splitIndex=false' 'core.fsmonitor=false' 'core.hooksPath=/dev/null'"
            + " 'core.safecrlf=false' 'core.sparseCheckout=false' 'core.ignoreStat=false' 'gc.auto=0'";

    private final Path root;
    private final Path scratch;
    private final Git plain;
    private final Git git;
    private final Map<String, LocalRepository> submodules = new HashMap<>();

    /** {@code scratch} is a folder of its own, which need not exist. */
    LocalRepository(Path root, Path scratch) throws IOException {
        this.root = root;
        this.scratch = scratch;
        this.plain = Git.in(root)
                .withTimeout(Duration.ofHours(1))
                .withEnv(Map.of("GIT_OPTIONAL_LOCKS", "0", "GIT_NO_REPLACE_OBJECTS", "1"));
        if (plain.text("rev-parse", "--show-object-format").equals("sha256")) {
            throw new BadInputException(root + " " + Git.NOT_SHA1);
        }
        Path objects = scratch.resolve("objects");
        Files.writeString(
                Files.createDirectories(objects.resolve("info")).resolve("alternates"), gitPath("objects") + "\n");
        this.git = plain.withEnv(Map.of(
                "GIT_OBJECT_DIRECTORY", objects.toString(),
                "GIT_INDEX_FILE", scratch.resolve("index").toString(),
                "GIT_CONFIG_PARAMETERS", READ_ONLY));
    }

    Path root() {
        return root;
    }

    Path scratch() {
        return scratch;
    }

    Git git() {
        return git;
    }

    /** Where the repository keeps one of its own files. */
    Path gitPath(String name) throws IOException {
        return root.resolve(plain.text("rev-parse", "--git-path", name)).normalize();
    }

    Optional<String> commit(String ref) throws IOException {
        return git.commit(ref);
    }

    /**
     * The name by which the fleet knows the project: its origin, so that it shares a mirror and warm builds with the jobs
     * that name that. Without one, its first commit tells it from other projects, or else its place does.
     */
    String address() throws IOException {
        Git.Exit origin = plain.attempt("remote", "get-url", "origin");
        if (origin.ok() && !origin.text().isBlank()) {
            String url = Credentials.strip(origin.text());
            return url.matches("[^/]*:.*") ? url : root.resolve(url).normalize().toString();
        }
        Path common = root.resolve(plain.text("rev-parse", "--git-common-dir")).toRealPath();
        Git.Exit first = plain.attempt("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--");
        String identity = first.ok() && !Files.exists(gitPath("shallow"))
                ? first.text()
                : DigestUtils.sha256Hex(common.toString());
        Path home = common.endsWith(".git") ? Objects.requireNonNull(common.getParent()) : root;
        return Upload.SCHEME + identity.substring(0, 12) + "/"
                + String.valueOf(home.getFileName()).replaceAll("[^\\w.-]+", "-");
    }

    /** The submodule at a path, if it is checked out. */
    Optional<LocalRepository> submodule(String path) throws IOException {
        if (!submodules.containsKey(path) && Files.exists(root.resolve(path).resolve(".git"))) {
            submodules.put(
                    path, new LocalRepository(root.resolve(path), scratch.resolve("module-" + submodules.size())));
        }
        return Optional.ofNullable(submodules.get(path));
    }

    /** The commit that a tree pins at each submodule's path. */
    Map<String, String> pins(String tree) throws IOException {
        var pins = new TreeMap<String, String>();
        for (String entry : entries("ls-tree", "-r", "-z", tree)) {
            if (entry.startsWith(GITLINK)) {
                int tab = entry.indexOf('\t');
                pins.put(entry.substring(tab + 1), entry.substring(entry.lastIndexOf(' ', tab) + 1, tab));
            }
        }
        return pins;
    }

    /** The output of a command that ends each entry with NUL. */
    List<String> entries(String... arguments) throws IOException {
        return Stream.of(new String(git.bytes(arguments), StandardCharsets.UTF_8).split("\0", -1))
                .filter(it -> !it.isEmpty())
                .toList();
    }

    /** Git, with some items on its standard input. */
    Git given(Collection<String> items, String end) {
        return git.withInput(items.stream()
                .map(item -> item + end)
                .collect(Collectors.joining())
                .getBytes(StandardCharsets.UTF_8));
    }
}
