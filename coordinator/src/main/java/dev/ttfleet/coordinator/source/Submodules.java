package dev.ttfleet.coordinator.source;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.link.Submodule;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.coordinator.job.SourceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a commit's submodules, and mirrors them. */
final class Submodules {
    private static final int MAX_DEPTH = 10;
    private static final Pattern SETTING =
            Pattern.compile("submodule\\.([^\\n]+)\\.(path|url|update)\\n(.*)", Pattern.DOTALL);

    private final Mirrors mirrors;
    private final Cache<String, List<Submodule>> known =
            CacheBuilder.newBuilder().maximumSize(1000).build();

    /** The settings in each .gitmodules, by its blob. */
    private final Cache<String, String> listings =
            CacheBuilder.newBuilder().maximumSize(100).build();

    Submodules(Mirrors mirrors) {
        this.mirrors = mirrors;
    }

    void mirrorAll(Checkout checkout) throws IOException {
        mirrorAll(checkout, 0);
    }

    private void mirrorAll(Checkout checkout, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new SourceException(
                    "submodules are nested deeper than the limit of " + MAX_DEPTH + " at " + checkout.repo());
        }
        for (Submodule submodule : of(checkout)) {
            mirrorAll(submodule.checkout(), depth + 1);
        }
    }

    /** The direct ones that {@code git submodule update --init} would check out, each mirrored and kept. */
    List<Submodule> of(Checkout checkout) throws IOException {
        String key = checkout.mirror() + " " + Revision.commitId(checkout.commit());
        List<Submodule> submodules = known.getIfPresent(key);
        if (submodules == null) {
            submodules = find(mirrors.of(checkout), checkout.commit());
            known.put(key, submodules);
        }
        return submodules;
    }

    /** The commits of a commit's direct submodules. It fetches nothing. */
    List<String> pinnedBy(Mirror mirror, String commit) throws IOException {
        var commits = new ArrayList<String>();
        for (Map<String, String> settings : declarations(mirror, commit).values()) {
            pinnedAt(mirror, commit, pathIn(settings)).ifPresent(commits::add);
        }
        return commits;
    }

    /** To be called when a commit or a mirror has gone. */
    void forget() {
        known.invalidateAll();
    }

    private static String pathIn(Map<String, String> settings) {
        return settings.getOrDefault("path", "").replaceFirst("^\\./", "").replaceFirst("/+$", "");
    }

    private List<Submodule> find(Mirror mirror, String commit) throws IOException {
        var found = new ArrayList<Submodule>();
        for (var declared : declarations(mirror, commit).entrySet()) {
            Map<String, String> settings = declared.getValue();
            String path = pathIn(settings);
            String url = settings.get("url");
            Optional<String> pinned = pinnedAt(mirror, commit, path);
            if (url == null || pinned.isEmpty() || "none".equals(settings.get("update"))) {
                continue;
            }
            try {
                Optional<Remote> uploaded = new Uploads(mirrors).holderOf(mirror, path, pinned.get());
                List<Remote> remotes =
                        uploaded.isPresent() ? List.of(uploaded.get()) : remotes(mirror.remote(), path, url);
                found.add(new Submodule(declared.getKey(), path, freeze(remotes, pinned.get())));
            } catch (SourceException e) {
                throw new SourceException("submodule " + path + " of " + mirror.remote() + ": " + e.getMessage());
            }
        }
        return List.copyOf(found);
    }

    private Map<String, Map<String, String>> declarations(Mirror mirror, String commit) throws IOException {
        var byName = new LinkedHashMap<String, Map<String, String>>();
        ObjectReader.Entry file = mirror.objects().tree(commit).get(".gitmodules");
        if (file != null && file.type() == ObjectReader.Type.FILE) {
            String listing = listings.getIfPresent(file.id());
            if (listing == null) {
                listing = mirror.git().text("config", "--no-includes", "--blob", file.id(), "--list", "-z");
                listings.put(file.id(), listing);
            }
            for (String line : listing.split("\0", -1)) {
                Matcher setting = SETTING.matcher(line);
                if (setting.matches()) {
                    byName.computeIfAbsent(setting.group(1), name -> new HashMap<>())
                            .put(setting.group(2), setting.group(3));
                }
            }
        }
        return byName;
    }

    private static Optional<String> pinnedAt(Mirror mirror, String commit, String path) throws IOException {
        var entry = new ObjectReader.Entry(ObjectReader.Type.FOLDER, commit);
        for (String name : path.split("/", -1)) {
            boolean plain = entry.type() == ObjectReader.Type.FOLDER && !name.matches("(?i)\\.|\\.\\.|\\.git");
            entry = plain ? mirror.objects().tree(entry.id()).get(name) : null;
            if (entry == null) {
                return Optional.empty();
            }
        }
        return entry.type() == ObjectReader.Type.SUBMODULE ? Optional.of(entry.id()) : Optional.empty();
    }

    /**
     * Where the pinned commit may be. A user's working copy of the submodule comes first: it has what is not pushed yet.
     * As in git, a relative URL in a clone counts from the clone's origin.
     */
    private List<Remote> remotes(Remote parent, String path, String url) throws IOException {
        Optional<Path> folder = parent.folder();
        if (folder.isEmpty()) {
            Remote declared = parent.resolve(url);
            if (declared.folder().isPresent()) {
                throw new SourceException("a remote repository may not name the coordinator's own folder " + declared);
            }
            return List.of(declared);
        }
        var remotes = new ArrayList<Remote>();
        Remote workingCopy = parent.resolve("./" + path);
        if (Files.exists(workingCopy.folder().orElseThrow().resolve(".git"))
                || mirrors.of(workingCopy).exists()) {
            remotes.add(workingCopy);
        }
        if (url.startsWith(".") && Files.exists(folder.get().resolve(".git"))) {
            Git.Exit origin = Git.in(folder.get()).attempt("config", "--get", "remote.origin.url");
            if (origin.ok()) {
                remotes.add(Remote.of(origin.text(), folder.get()).resolve(url));
            }
        }
        remotes.add(parent.resolve(url));
        return remotes;
    }

    private Checkout freeze(List<Remote> remotes, String commit) throws IOException {
        var reasons = new LinkedHashSet<String>();
        for (Remote remote : remotes) {
            Mirror mirror = mirrors.of(remote);
            try {
                return new Checkout(remote.toString(), mirror.name(), mirror.freezeKnown(remote, Revision.of(commit)));
            } catch (SourceException e) {
                reasons.add(String.valueOf(e.getMessage()));
            }
        }
        throw new SourceException(String.join(" Also, ", reasons));
    }
}
