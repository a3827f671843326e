package dev.ttfleet.coordinator.store;

/** Databases that last as long as their connection. */
public final class MemoryDatabase {
    private MemoryDatabase() {}

    public static Database open() {
        return Database.connect("memory", ":memory:");
    }
}
