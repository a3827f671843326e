package dev.ttfleet.coordinator.job.spec;

import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.HostPath;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code source}. Making one checks all that needs no git; {@link #freeze} does the rest. */
final class SourceSection {
    private static final int MAX_BESIDE = 16;

    private final Value source;
    private final boolean lfs;
    private final @Nullable String hostPath;
    private final @Nullable String metalRoot;
    private final Map<String, Value> beside;

    SourceSection(Value source) {
        this.source = source.only("repo", "ref", "path", "beside", "metal_root", "workspace", "lfs");
        this.lfs = source.optional("lfs").map(Value::flag).orElse(true);
        this.hostPath = source.optional("path").map(SourceSection::hostPath).orElse(null);
        this.metalRoot = source.optional("metal_root").map(Value::pathInTree).orElse(null);
        this.beside = source.section("beside").entries();
        if (hostPath == null) {
            checkRepository(source);
        } else if (source.optional("repo").isPresent()) {
            throw source.required("path").refuse("stands in place of source.repo; keep one of them");
        } else if (source.optional("ref").isPresent()) {
            throw source.required("ref").refuse("needs source.repo; a tree at source.path is used as it is");
        }
        if (beside.size() > MAX_BESIDE) {
            throw source.section("beside").refuse("has more than the limit of " + MAX_BESIDE + " checkouts");
        }
        beside.forEach((folder, checkout) -> {
            if (!folder.matches("[A-Za-z0-9_][A-Za-z0-9._-]{0,99}")) {
                throw checkout.refuse("must be a plain folder name, such as tt-forge");
            }
            checkRepository(checkout.only("repo", "ref"));
        });
    }

    boolean onHosts() {
        return hostPath != null;
    }

    Trial.Workspace workspace() {
        return source.optional("workspace")
                .map(it -> it.choice(Trial.Workspace.class))
                .orElse(Trial.Workspace.VIEW);
    }

    /** {@code kindsRef} stands in where there is no {@code source.ref}. */
    Source freeze(Sources sources, Optional<Value> kindsRef) {
        Checkout main = hostPath != null
                ? null
                : kindsRef.filter(it -> source.optional("ref").isEmpty())
                        .map(it -> first(it, sources))
                        .orElseGet(() -> checkout(source, sources));
        var others = new TreeMap<String, Checkout>();
        beside.forEach((folder, checkout) -> others.put(folder, checkout(checkout, sources)));
        var frozen = new Source(
                main,
                hostPath == null
                        ? null
                        : new HostPath(hostPath, UUID.randomUUID().toString()),
                others,
                metalRoot,
                List.of(),
                !lfs,
                null);
        if (lfs) {
            Stream.concat(Stream.ofNullable(main), others.values().stream()).forEach(it -> fetchLfs(it, sources));
        }
        if (hostPath == null) {
            return frozen;
        }
        try {
            sources.read(frozen, "");
        } catch (SourceException e) {
            throw unusable(source.required("path"), e);
        }
        return frozen;
    }

    private void fetchLfs(Checkout checkout, Sources sources) {
        try {
            sources.fetchLfs(checkout);
        } catch (SourceException e) {
            throw source.refuse("cannot be used: " + e.getMessage()
                    + ". If the job does without those files, set source.lfs to false");
        }
    }

    static BadInputException unusable(Value key, SourceException cause) {
        return key.refuse("cannot be used: " + cause.getMessage());
    }

    private Checkout first(Value ref, Sources sources) {
        Value repo = source.required("repo");
        try {
            return sources.freezeFirst(repo.text().strip(), ref.text());
        } catch (SourceException e) {
            throw unusable(e.refAtFault() ? ref : repo, e);
        }
    }

    private static Checkout checkout(Value section, Sources sources) {
        Value repo = section.required("repo");
        Optional<Value> ref = section.optional("ref");
        try {
            return sources.freeze(
                    repo.text().strip(), ref.map(it -> it.text().strip()).orElse("HEAD"));
        } catch (SourceException e) {
            throw unusable(e.refAtFault() ? ref.orElse(repo) : repo, e);
        }
    }

    private static void checkRepository(Value section) {
        for (Value value : Stream.concat(Stream.of(section.required("repo")), section.optional("ref").stream())
                .toList()) {
            if (value.text().strip().startsWith("-")) {
                throw value.refuse("cannot start with -, as git's options do");
            }
        }
    }

    private static String hostPath(Value value) {
        String typed = value.text();
        List<String> parts = Arrays.stream(typed.split("/", -1))
                .filter(it -> !it.isEmpty() && !it.equals("."))
                .toList();
        if (!typed.startsWith("/") || parts.isEmpty() || parts.contains("..")) {
            throw value.refuse(
                    "must be the absolute path of a tree on the hosts, such as /opt/tt-metal, not '" + typed + "'");
        }
        return "/" + String.join("/", parts);
    }
}
