package dev.ttfleet.coordinator.backup;

import dev.ttfleet.coordinator.store.DataLayout;
import java.util.List;
import java.util.stream.Stream;

/** What of a data folder an archive holds. Each has the same name in both. */
final class Contents {
    static final String DATABASE = DataLayout.DATABASE;
    static final String CA_KEY = "ca.key";
    static final String MIRRORS = DataLayout.MIRRORS;
    static final String REPORTS = DataLayout.REPORTS;
    static final String LOGS = DataLayout.LOGS;
    static final List<String> CREDENTIALS = List.of(CA_KEY, "ca.pem", "admin.token", "agent.token");
    static final List<String> FOLDERS = List.of(MIRRORS, REPORTS, LOGS);

    private Contents() {}

    static List<String> all() {
        return Stream.of(CREDENTIALS, FOLDERS, List.of(DATABASE))
                .flatMap(List::stream)
                .toList();
    }

    /** Whether an entry has a place in a data folder, and stays in it. */
    static boolean admits(String name, boolean folder) {
        List<String> parts = List.of(name.split("/", -1));
        if (name.indexOf(0) >= 0 || parts.stream().anyMatch(List.of("", ".", "..")::contains)) {
            return false;
        }
        return FOLDERS.contains(parts.get(0)) ? folder || parts.size() > 1 : !folder && all().contains(name);
    }
}
