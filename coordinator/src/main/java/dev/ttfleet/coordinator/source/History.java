package dev.ttfleet.coordinator.source;

import dev.ttfleet.common.git.Git;
import dev.ttfleet.coordinator.job.Sources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Questions about a mirror's commit graph. */
final class History {
    private static final int FIELDS = 5;
    private static final Pattern SECONDS = Pattern.compile("\\d{1,12}");

    private final Git git;

    History(Mirror mirror) {
        this.git = mirror.git();
    }

    List<Sources.Commit> between(String tip, List<String> excluded, boolean firstParent) throws IOException {
        var range = new StringBuilder(Revision.commitId(tip)).append('\n');
        excluded.forEach(id -> range.append('^').append(Revision.commitId(id)).append('\n'));
        return list(
                range.toString(),
                firstParent
                        ? List.of("--topo-order", "--reverse", "--first-parent")
                        : List.of("--topo-order", "--reverse"));
    }

    Sources.Commit one(String commit) throws IOException {
        return list(Revision.commitId(commit) + "\n", List.of("--max-count=1")).get(0);
    }

    List<String> mergeBases(String one, String other) throws IOException {
        Git.Exit exit = git.attempt("merge-base", "--all", Revision.commitId(one), Revision.commitId(other));
        if (exit.code() > 1) {
            throw new IOException(exit.error());
        }
        return exit.text().lines().toList();
    }

    private List<Sources.Commit> list(String range, List<String> options) throws IOException {
        var command = new ArrayList<>(
                List.of("rev-list", "--encoding=UTF-8", "--format=%H%x00%P%x00%an%x00%at%x00%s", "--stdin"));
        command.addAll(options);
        String output = git.withInput(range.getBytes(StandardCharsets.UTF_8)).text(command.toArray(String[]::new));
        var commits = new ArrayList<Sources.Commit>();
        for (String line : output.split("\n", -1)) {
            String[] fields = line.split("\0", FIELDS);
            if (fields.length == FIELDS) {
                List<String> parents = fields[1].isEmpty() ? List.of() : List.of(fields[1].split(" ", -1));
                Instant date = SECONDS.matcher(fields[3]).matches()
                        ? Instant.ofEpochSecond(Long.parseLong(fields[3]))
                        : Instant.EPOCH;
                commits.add(new Sources.Commit(fields[0], parents, fields[2], date, fields[4]));
            }
        }
        return commits;
    }
}
