package dev.ttfleet.common.work;

import dev.ttfleet.common.text.Nearest;
import dev.ttfleet.common.yaml.Value;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The architectures that ttfleet knows, in the spellings of Tenstorrent's tools. */
public final class Architectures {
    public static final String WORMHOLE = "wormhole";
    public static final String BLACKHOLE = "blackhole";

    private Architectures() {}

    public static Optional<String> named(String spelling) {
        return switch (spelling.strip().toLowerCase(Locale.ROOT).replaceAll("[_ ]", "-")) {
            case WORMHOLE, "wormhole-b0", "wh", "wh-b0" -> Optional.of(WORMHOLE);
            case BLACKHOLE, "bh" -> Optional.of(BLACKHOLE);
            default -> Optional.empty();
        };
    }

    public static String read(Value value) {
        String typed = value.text().strip().toLowerCase(Locale.ROOT);
        return named(typed)
                .orElseThrow(() -> value.refuse(
                        "names no architecture: " + typed + "; " + Nearest.hint(typed, List.of(WORMHOLE, BLACKHOLE))));
    }
}
