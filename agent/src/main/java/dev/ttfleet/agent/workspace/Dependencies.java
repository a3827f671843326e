package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.link.Submodule;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Dependency;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The repositories that a tree's build clones by itself, as CMake's ExternalProject does, and their checkouts. */
public final class Dependencies {
    private static final int MAX_DEPTH = 20;
    private static final String NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";

    private final HostMirrors mirrors;
    private final Path root;
    private final Path settings;
    private final List<Dependency> wanted;

    Dependencies(HostMirrors mirrors, Path root, Path settings, List<Dependency> wanted) {
        this.mirrors = mirrors;
        this.root = root;
        this.settings = settings;
        this.wanted = wanted;
    }

    /** Fetches what the build will ask for, and undoes what earlier builds and fixers did to their checkouts. */
    void prepare(List<Dependency> earlier) throws IOException, InterruptedException {
        for (String path : Stream.concat(earlier.stream(), wanted.stream())
                .map(Dependency::path)
                .distinct()
                .toList()) {
            clean(root.resolve(path));
        }
        if (wanted.isEmpty()) {
            return;
        }
        var redirects = new TreeMap<String, String>();
        for (Dependency dependency : wanted) {
            fetch(dependency.checkout(), List.of(), redirects, 0);
        }
        // Git rewrites the longest prefix that it knows, so tt-metal would also capture tt-metal-extras.
        for (String url : List.copyOf(redirects.keySet())) {
            NAME_CHARACTERS
                    .chars()
                    .mapToObj(next -> url + (char) next)
                    .forEach(longer -> redirects.putIfAbsent(longer, longer));
        }
        var text = new StringBuilder("[protocol \"file\"]\n\tallow = always\n");
        redirects.forEach((from, to) -> text.append("[url " + quoted(to) + "]\n\tinsteadOf = " + quoted(from) + "\n"));
        Files.writeString(settings, text);
    }

    private void fetch(Checkout checkout, List<String> aliases, Map<String, String> redirects, int depth)
            throws IOException, InterruptedException {
        if (depth > MAX_DEPTH) {
            throw new IOException("submodules are nested more than " + MAX_DEPTH + " deep at " + checkout.repo());
        }
        Path mirror = mirrors.fetch(checkout);
        // A clone by path would copy the mirror's files while another build's fetch changes them.
        Stream.concat(Stream.of(checkout.repo()), aliases.stream())
                .flatMap(Dependencies::spellings)
                .forEach(url -> redirects.put(
                        url, "file://" + mirror.toUri().getRawPath().replaceFirst("/$", "")));
        for (Submodule submodule : mirrors.submodules(checkout)) {
            String declared = HostMirrors.git(mirror)
                    .attempt(
                            "config",
                            "--blob",
                            checkout.commit() + ":.gitmodules",
                            "--get",
                            "submodule." + submodule.name() + ".url")
                    .text();
            fetch(
                    submodule.checkout(),
                    declared.isEmpty() || declared.startsWith(".") ? List.of() : List.of(declared),
                    redirects,
                    depth + 1);
        }
    }

    /** Over its history, a project spells one repository in several ways. */
    private static Stream<String> spellings(String url) {
        String bare = url.replaceFirst("(\\.git)?/*$", "");
        return Stream.of(
                        bare,
                        bare.replaceFirst("^https://([^/:]+)/", "git@$1:"),
                        bare.replaceFirst("^git@([^/:]+):", "https://$1/"))
                .flatMap(it -> Stream.of(it, it + ".git"));
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "") + '"';
    }

    /** Sends a command's git to this host's mirrors, on top of any settings that the variables hold already. */
    public void redirect(Map<String, String> environment) {
        if (!wanted.isEmpty()) {
            String count = environment.getOrDefault("GIT_CONFIG_COUNT", "");
            int next = count.matches("\\d{1,6}") ? Integer.parseInt(count) : 0;
            environment.put("GIT_CONFIG_KEY_" + next, "include.path");
            environment.put("GIT_CONFIG_VALUE_" + next, settings.toString());
            environment.put("GIT_CONFIG_COUNT", Integer.toString(next + 1));
        }
    }

    /** Says so if a build left a checkout at another commit than the pinned one, whose verdict it would then give. */
    public Optional<String> misplaced() throws IOException {
        for (Dependency dependency : wanted) {
            Path folder = root.resolve(dependency.path());
            if (isCheckout(folder)) {
                String head = Checkouts.git(folder)
                        .attempt("rev-parse", "--verify", "--quiet", "HEAD")
                        .text();
                if (!head.equals(dependency.checkout().commit())) {
                    return Optional.of("the build left " + dependency.path() + " at "
                            + (head.isEmpty() ? "no commit" : head) + ", and its pin is "
                            + dependency.checkout().commit());
                }
            }
        }
        return Optional.empty();
    }

    /** Undoes all edits in a folder's checkout, and in those of the dependencies below it. */
    public void cleanBelow(Path folder) throws IOException {
        clean(folder);
        for (Dependency dependency : wanted) {
            Path inner = root.resolve(dependency.path());
            if (inner.startsWith(folder) && !inner.equals(folder)) {
                clean(inner);
            }
        }
    }

    /** Makes a commit of its repository known to a checkout. */
    public void fetchInto(Path folder, Checkout checkout) throws IOException, InterruptedException {
        Checkouts.git(folder)
                .run(
                        "fetch",
                        "-q",
                        "--no-tags",
                        "--no-recurse-submodules",
                        "--",
                        mirrors.fetch(checkout).toString(),
                        "refs/heads/ttfleet/" + checkout.commit());
    }

    /** CMake would stash what is left here, and apply it to the next commit. */
    private void clean(Path folder) throws IOException {
        if (!isCheckout(folder)) {
            return;
        }
        removeLocks(folder.resolve(".git"));
        Git git = Checkouts.git(folder);
        if (!git.succeeds("rev-parse", "--verify", "--quiet", "HEAD")) {
            // The clone was cut short, and the build starts it again.
            return;
        }
        if (!git.succeeds("reset", "-q", "--hard") || !git.succeeds("clean", "-qffd")) {
            Folders.delete(folder);
        } else if (Files.exists(folder.resolve(".gitmodules"))) {
            HostMirrors.git(folder)
                    .attempt("submodule", "foreach", "--quiet", "--recursive", "git reset -q --hard; git clean -qffd");
        }
    }

    /** A symlink may lead to a checkout that is not the agent's. */
    public boolean isCheckout(Path folder) throws IOException {
        return Files.exists(folder.resolve(".git"), LinkOption.NOFOLLOW_LINKS)
                && folder.toRealPath().startsWith(root.toRealPath());
    }

    private static void removeLocks(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) && !path.endsWith("objects")) {
            for (Path child : Folders.children(path)) {
                removeLocks(child);
            }
        } else if (path.toString().endsWith(".lock")) {
            Files.deleteIfExists(path);
        }
    }
}
