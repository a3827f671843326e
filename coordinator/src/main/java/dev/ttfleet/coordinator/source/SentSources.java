package dev.ttfleet.coordinator.source;

import dev.ttfleet.common.api.Upload;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.coordinator.job.Carryover;
import dev.ttfleet.coordinator.job.Patches;
import dev.ttfleet.coordinator.job.Rewrites;
import dev.ttfleet.coordinator.job.Sources;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The sources of a job that came with uploaded work: that work stands in for the repository that its file names. */
public record SentSources(Sources others, Upload.Sent sent) implements Sources {
    @Override
    public Checkout freeze(String repo, String ref) {
        return repo.equals(sent.replaces())
                ? others.freeze(sent.repo(), Revision.commitId(sent.commit()))
                : others.freeze(repo, ref);
    }

    @Override
    public Checkout freezeFirst(String repo, String ref) {
        return repo.equals(sent.replaces()) ? freeze(freeze(repo, ref), ref) : others.freezeFirst(repo, ref);
    }

    @Override
    public Checkout freeze(Checkout sibling, String ref) {
        boolean ours = sibling.mirror().equals(Remote.of(sent.repo(), null).mirrorName());
        return others.freeze(sibling, ours ? sent.refs().getOrDefault(ref, ref) : ref);
    }

    @Override
    public Optional<byte[]> read(Source source, String path) {
        return others.read(source, path);
    }

    @Override
    public List<Optional<byte[]>> readAll(Source source, List<String> paths) {
        return others.readAll(source, paths);
    }

    @Override
    public List<String> files(Checkout checkout, String glob) {
        return others.files(checkout, glob);
    }

    @Override
    public List<Commit> history(Checkout tip, List<String> excluded, boolean firstParent) {
        return others.history(tip, excluded, firstParent);
    }

    @Override
    public Commit commit(Checkout checkout) {
        return others.commit(checkout);
    }

    @Override
    public List<String> mergeBases(Checkout checkout, String other) {
        return others.mergeBases(checkout, other);
    }

    @Override
    public List<String> changes(Checkout checkout, String other) {
        return others.changes(checkout, other);
    }

    @Override
    public void fetchLfs(Checkout checkout) {
        others.fetchLfs(checkout);
    }

    @Override
    public void keepOnly(Set<String> ids, Duration grace) {
        others.keepOnly(ids, grace);
    }

    @Override
    public Rewrites rewrites() {
        return others.rewrites();
    }

    @Override
    public Patches patches() {
        return others.patches();
    }

    @Override
    public Carryover carryover() {
        return others.carryover();
    }
}
