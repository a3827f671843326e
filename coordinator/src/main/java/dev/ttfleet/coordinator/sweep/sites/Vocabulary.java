package dev.ttfleet.coordinator.sweep.sites;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Which calls synchronise, and for which roles. */
final class Vocabulary {
    private Vocabulary() {}

    /** The roles that {@code compute}, {@code dataflow} or {@code any} stands for. */
    static Optional<List<Role>> group(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "compute" -> Optional.of(List.of(Role.UNPACK, Role.MATH, Role.PACK));
            case "dataflow" -> Optional.of(List.of(Role.READER, Role.WRITER));
            case "any" -> Optional.of(List.of(Role.values()));
            default -> Optional.empty();
        };
    }
}
