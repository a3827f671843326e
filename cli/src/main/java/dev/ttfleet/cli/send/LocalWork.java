package dev.ttfleet.cli.send;

import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.api.Upload;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.text.Credentials;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Puts a checkout in place of a job file's source. Refs in the file then mean what they mean in the checkout. */
public final class LocalWork {
    /** As {@code bisect.with_from}, stands for the files as they are in the checkout. No ref can have this name. */
    public static final String WORKING_COPY = "working copy";

    private static final String HEAD = "HEAD";

    private final Path root;
    private final boolean withEdits;
    private final Environment environment;
    private final Consumer<String> notes;

    /** With {@code withEdits}, HEAD stands for the checkout as it stands; without, only commits are sent. */
    public LocalWork(Path root, boolean withEdits, Environment environment, Consumer<String> notes) {
        this.root = root;
        this.withEdits = withEdits;
        this.environment = environment;
        this.notes = notes;
    }

    /** The folder whose checkout a job file means: its {@code source.repo} if that is a checkout here, or else the caller's. */
    public static Path folderFor(SavedJobFile file) {
        Path named = file.folder().resolve(repoOf(Yaml.read(file.content(), file.name())));
        return Files.exists(named.resolve(".git")) ? named : Path.of("").toAbsolutePath();
    }

    private static String repoOf(Value job) {
        return job.required("source").required("repo").text().strip();
    }

    /** Uploads what the job needs, and returns the job as it is to be submitted. */
    public SavedJobFile send(Server server, SavedJobFile file) throws IOException {
        Value job = Yaml.read(file.content(), file.name());
        String named = repoOf(job);
        Path scratch = environment.newScratchFolder("ttfleet-send-");
        var onInterrupt = new Thread(() -> remove(scratch));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            var repository = new LocalRepository(root, scratch);
            String head = withEdits
                    ? Snapshot.of(repository, notes)
                    : repository.commit(HEAD).orElseThrow(() -> new BadInputException(root + " has no commit yet"));
            Map<String, String> refs = resolve(repository, refsOf(job), head);
            Value bisect = job.section("bisect");
            if (bisect.optional("with_from")
                    .filter(it -> it.text().equals(WORKING_COPY))
                    .isPresent()) {
                refs.put(
                        WORKING_COPY,
                        Snapshot.ofFiles(
                                repository,
                                bisect.required("with").list().stream()
                                        .map(Value::pathInTree)
                                        .toList()));
            }
            var commits = new TreeSet<>(refs.values());
            commits.add(head);
            String address = named.matches("[^/]*:.*") ? Credentials.strip(named) : repository.address();
            new Sender(server, notes).send(repository, address, commits);
            refs.entrySet().removeIf(ref -> ref.getKey().equals(ref.getValue()));
            return file.with(new Upload.Sent(named, address, head, refs));
        } finally {
            remove(scratch);
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
        }
    }

    /** The branch that is checked out stands for the work too, unless the job compares it with HEAD. */
    private Map<String, String> resolve(LocalRepository repository, Set<String> refs, String head) throws IOException {
        String branch = refs.contains(HEAD)
                ? HEAD
                : repository.git().attempt("symbolic-ref", "--short", HEAD).text();
        var commits = new TreeMap<String, String>();
        for (String ref : refs) {
            Optional<String> committed = repository.commit(ref);
            if (ref.equals(branch) && !committed.equals(Optional.of(head))) {
                notes.accept(ref + " stands for the checkout with its uncommitted work.");
                commits.put(ref, head);
            } else {
                committed.ifPresent(commit -> commits.put(ref, commit));
            }
        }
        return commits;
    }

    private static Set<String> refsOf(Value job) {
        String kind = job.required("kind").text().strip().toLowerCase(Locale.ROOT);
        Value section = job.section(kind);
        var refs = new TreeSet<String>();
        if (kind.equals("bisect")
                && section.optional("bad").isEmpty()
                && section.optional("new").isEmpty()) {
            refs.add(HEAD);
        }
        for (String key : List.of("refs", "good", "bad", "old", "new", "with_from", "skip", "revert", "fix_ref")) {
            section.optional(key).stream()
                    .flatMap(value -> value.list().stream())
                    .forEach(ref -> refs.addAll(List.of(ref.text().split("\\.\\.", 2))));
        }
        return refs;
    }

    private void remove(Path scratch) {
        try {
            Folders.delete(scratch);
        } catch (IOException e) {
            notes.accept("Cannot remove " + scratch + ": " + UserFiles.describe(e));
        }
    }
}
