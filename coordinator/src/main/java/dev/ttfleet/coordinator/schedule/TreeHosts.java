package dev.ttfleet.coordinator.schedule;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Which hosts have each tree or are building it, during one round. A bisect can want a tree for every host. */
final class TreeHosts {
    private final Map<String, Set<Host>> having = new HashMap<>();
    private final Map<String, Set<Host>> expecting = new HashMap<>();

    TreeHosts(Fleet fleet) {
        for (Host host : fleet.hosts()) {
            for (String treeKey : host.status().trees()) {
                having.computeIfAbsent(treeKey, key -> new LinkedHashSet<>()).add(host);
                expect(treeKey, host);
            }
            if (host.holdsLease()) {
                host.builds().forEach(build -> expect(build.treeKey(), host));
            }
        }
    }

    Set<Host> having(String treeKey) {
        return having.getOrDefault(treeKey, Set.of());
    }

    /** Those that have it, or are building it. */
    Set<Host> expecting(String treeKey) {
        return expecting.getOrDefault(treeKey, Set.of());
    }

    void expect(String treeKey, Host host) {
        expecting.computeIfAbsent(treeKey, key -> new LinkedHashSet<>()).add(host);
    }
}
