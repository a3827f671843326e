package dev.ttfleet.coordinator.bisect.descents;

import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tests that the command selects at the bad end, and which of them the job names. */
final class TestListing {
    static final String KEY = "list.";
    private static final int MOST_PAGES = 10;
    private static final Pattern SHORTENED = Pattern.compile("\\.\\.\\.\\p{XDigit}{8}$");

    private final List<String> named;
    private final Set<String> ids = new TreeSet<>();
    private int page;
    private boolean complete;
    private @Nullable String failure;

    /** {@code named} holds pytest's ids or JUnit's names; none stands for all. */
    TestListing(List<String> named) {
        this.named = named;
    }

    boolean complete() {
        return complete;
    }

    @Nullable
    String failure() {
        return failure;
    }

    /** The next page, in the tree of a probe of the bad end. */
    Unit next(Unit probe) {
        return new DescentKey(KEY + page, 0, 0).on(probe, probe.trial().listing(page));
    }

    void observe(Result result) {
        Map<String, Verdict> listed =
                result.runs().isEmpty() ? Map.of() : result.runs().get(0).tests();
        listed.forEach((id, verdict) -> {
            if (verdict != Verdict.SKIP) {
                ids.add(id);
            }
        });
        page++;
        if (result.outcome() != Outcome.COMPLETED || (page == 1 && listed.isEmpty())) {
            failure = result.runs().stream()
                    .flatMap(run -> Stream.ofNullable(run.evidence()))
                    .findFirst()
                    .orElse(Objects.requireNonNullElse(result.reason(), "the command ran no pytest"));
        } else if (listed.size() < Trial.MOST_LISTED) {
            complete = true;
        } else if (page == MOST_PAGES) {
            failure = "the command selects " + MOST_PAGES * Trial.MOST_LISTED + " tests or more";
        }
    }

    /** The ids to search, and the names that match none. */
    record Chosen(List<String> ids, List<String> unknown) {}

    Chosen choose() {
        if (named.isEmpty()) {
            return new Chosen(List.copyOf(ids), List.of());
        }
        var byName = new HashMap<String, String>();
        var byStart = new TreeMap<String, String>();
        for (String id : ids) {
            byName.put(id, id);
            byName.put(junitName(id), id);
            if (SHORTENED.matcher(id).find()) {
                byStart.put(id, SHORTENED.matcher(junitName(id)).replaceFirst(""));
            }
        }
        var chosen = new TreeSet<String>();
        var unknown = new ArrayList<String>();
        for (String name : named) {
            List<String> matches = byName.containsKey(name)
                    ? List.of(byName.get(name))
                    : byStart.keySet().stream()
                            .filter(id -> name.startsWith(byStart.get(id)))
                            .toList();
            chosen.addAll(matches);
            if (matches.isEmpty()) {
                unknown.add(name);
            }
        }
        return new Chosen(List.copyOf(chosen), unknown);
    }

    /** Pytest reports {@code a/b.py::C::test[x]} as the class {@code a.b.C} and the name {@code test[x]}. */
    private static String junitName(String id) {
        int parameters = id.contains("[") ? id.indexOf('[') : id.length();
        String dotted =
                id.substring(0, parameters).replaceFirst("\\.py(?=::|$)", "").replace('/', '.');
        int name = Math.max(0, dotted.lastIndexOf("::"));
        return dotted.substring(0, name).replace("::", ".") + dotted.substring(name) + id.substring(parameters);
    }
}
