package dev.ttfleet.coordinator.store;

import java.nio.file.Path;

/** Where a coordinator keeps what, in its data folder. */
public record DataLayout(Path root) {
    public static final String DATABASE = "ttfleet.db";
    public static final String MIRRORS = "mirrors";
    public static final String REPORTS = "reports";
    public static final String LOGS = "logs";

    /** The file that holds every point of a sweep with its confirmations, from which the pages of its overview are cut. */
    public static final String OVERVIEW_ROWS = "overview_rows.json";

    public Path database() {
        return root.resolve(DATABASE);
    }

    public Path mirrors() {
        return root.resolve(MIRRORS);
    }

    public Path logs() {
        return root.resolve(LOGS);
    }

    public Path reportsOf(String job) {
        return root.resolve(REPORTS).resolve(job);
    }
}
