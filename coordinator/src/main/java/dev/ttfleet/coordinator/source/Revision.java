package dev.ttfleet.coordinator.source;

import dev.ttfleet.coordinator.job.SourceException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A ref as a user wrote it, which is safe to pass to git.
 *
 * @param name a branch, a tag, a full ref, {@code HEAD}, or a commit id
 * @param steps what follows the name, such as {@code ~3}
 */
record Revision(String name, String steps) {
    private static final Pattern FORM =
            Pattern.compile("([^-~^:?*\\[\\\\\\s\\p{Cntrl}][^~^:?*\\[\\\\\\s\\p{Cntrl}]*)([~^][~^\\d]*)?");
    private static final Pattern COMMIT_ID = Pattern.compile("[0-9a-fA-F]{40}");

    static Revision of(String typed) {
        Matcher form = FORM.matcher(typed);
        if (typed.length() > 500
                || !form.matches()
                || typed.contains("..")
                || typed.contains("@{")
                || typed.startsWith("FETCH_HEAD")) {
            throw SourceException.ofRef("'" + typed + "' is not a ref; give one branch, tag or commit");
        }
        return new Revision(
                form.group(1).equals("@") ? "HEAD" : form.group(1), Objects.requireNonNullElse(form.group(2), ""));
    }

    /** For ids that come from a request or a planner. */
    static String commitId(String id) {
        if (!COMMIT_ID.matcher(id).matches()) {
            throw SourceException.ofRef("'" + id + "' is not a full commit id");
        }
        return id;
    }

    boolean isCommitId() {
        return COMMIT_ID.matcher(name).matches();
    }

    boolean mayBeShortId() {
        return name.matches("[0-9a-fA-F]{4,40}");
    }

    /** The full name, if this is a ref that no clone brings along, such as a pull request's. */
    Optional<String> unlistedRef() {
        if (name.matches("(pull|merge-requests)/\\d+/(head|merge)")) {
            return Optional.of("refs/" + name);
        }
        return name.matches("refs/(?!heads/|tags/|remotes/|replace/|ttfleet/).+")
                ? Optional.of(name)
                : Optional.empty();
    }

    /** The names to try in a mirror, in order. */
    List<String> candidates() {
        Stream<String> names;
        if (name.equals("HEAD")) {
            // A bare repository's HEAD often names a branch that was never pushed.
            names = Stream.of(Mirror.REMOTE_HEAD, "refs/heads/main", "refs/heads/master");
        } else if (name.startsWith("origin/")) {
            names = Stream.of(name, "refs/heads/" + name.substring("origin/".length()));
        } else {
            names = Stream.of(name, "refs/remotes/origin/" + name);
        }
        return names.map(it -> it + steps + "^{commit}").toList();
    }

    @Override
    public String toString() {
        return name + steps;
    }
}
