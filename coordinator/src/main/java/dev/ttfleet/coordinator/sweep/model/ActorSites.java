package dev.ttfleet.coordinator.sweep.model;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a scan found for one actor: all that its hooks need, to be stored in the job's plan.
 *
 * @param llkTest whether the kernel is a tt-llk test, where the host picks the core, so that no delay can name one
 * @param sites the start first, then in the order in which the kernel first reaches them; empty if all were dropped
 * @param files the kernel and each file that has a site, by path
 * @param missing the headers that could not be followed, and so were not searched: a file that the compiler read, or else a
 *     quoted include
 */
public record ActorSites(
        Kernel kernel,
        boolean llkTest,
        List<Site> sites,
        List<Refusal> refusals,
        Map<String, Original> files,
        List<String> missing) {
    public ActorSites {
        sites = List.copyOf(sites);
        refusals = List.copyOf(refusals);
        files = Collections.unmodifiableMap(new TreeMap<>(files));
        missing = List.copyOf(missing);
    }

    /**
     * A file as it was scanned.
     *
     * @param head the byte offset of its first line, which is past any byte order mark
     */
    public record Original(String sha256, int head) {}

    public Optional<Site> site(String name) {
        return sites.stream().filter(site -> site.name().equals(name)).findFirst();
    }

    public ActorSites with(List<Site> fewer) {
        return new ActorSites(kernel, llkTest, fewer, refusals, files, missing);
    }
}
