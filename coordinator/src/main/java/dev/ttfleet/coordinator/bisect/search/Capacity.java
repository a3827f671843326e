package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.common.work.Board;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * What a search has to work with.
 *
 * @param builds how many commits can be built at once; at least 1
 * @param probes how many probes, building or testing, keep the fleet busy; at least 1
 * @param testsPerBuild how many tests a board runs in the time of one build
 * @param hostsWith the hosts that have a node built
 */
public record Capacity(
        List<Board> boards, int builds, int probes, double testsPerBuild, IntFunction<Set<String>> hostsWith) {
    /**
     * How many boards should run a node at once, if it will be run so many times. Asking for more boards than its hosts
     * have gets it built on another host, which pays only if the runs take longer than that build.
     */
    int boardsFor(int node, int runs) {
        Set<String> hosts = hostsWith.apply(node);
        Map<String, Long> sizes = boards.stream().collect(Collectors.groupingBy(Board::host, Collectors.counting()));
        long atHand = hosts.isEmpty()
                ? sizes.values().stream().min(Long::compare).orElse(1L)
                : hosts.stream().mapToLong(host -> sizes.getOrDefault(host, 0L)).sum();
        return Math.max((int) atHand, (int) Math.ceil(runs / testsPerBuild));
    }

    /** What is left of it on some of its boards. */
    Capacity on(List<Board> some) {
        Set<String> hosts = some.stream().map(Board::host).collect(Collectors.toSet());
        return some.size() == boards.size()
                ? this
                : new Capacity(
                        some,
                        builds,
                        probes,
                        testsPerBuild,
                        node -> hostsWith.apply(node).stream()
                                .filter(hosts::contains)
                                .collect(Collectors.toSet()));
    }

    /** How many more builds could start beside those that these probes wait for. */
    int freeBuilds(List<Want> wants) {
        long waiting = wants.stream()
                .mapToInt(Want::node)
                .distinct()
                .filter(node -> hostsWith.apply(node).isEmpty())
                .count();
        return builds - (int) waiting;
    }
}
