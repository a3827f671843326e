package dev.ttfleet.coordinator.job.spec;

import dev.ttfleet.common.work.Architectures;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.BoardFilter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Reads {@code boards}, in the spellings of Tenstorrent's tools and shop. */
final class BoardsSection {
    private static final List<String> TYPES = List.of(
            "n150", "n300", "p100", "p150", "p300", "galaxy", "galaxy-wormhole", "galaxy-blackhole", Board.TTSIM);

    private BoardsSection() {}

    static BoardFilter read(Value boards, boolean onTtsim) {
        if (!boards.isMap()) {
            if (boards.isList() || !spelling(boards).equals("none")) {
                throw boards.refuse("must be none, or have keys such as arch, type and max");
            }
            return new BoardFilter(null, null, null, Map.of(), BoardFilter.NO_BOARD);
        }
        boards.only("arch", "type", "max", "labels", "count");
        String arch = boards.optional("arch").map(Architectures::read).orElse(null);
        String type = boards.optional("type").map(BoardsSection::type).orElse(null);
        if (arch != null
                && type != null
                && !type.equals("galaxy")
                && !type.equals(Board.TTSIM)
                && !archOf(type).equals(arch)) {
            throw boards.required("type")
                    .refuse("is a " + archOf(type) + " board, but boards.arch is " + arch + "; remove one of them");
        }
        var labels = new TreeMap<String, String>();
        boards.section("labels").entries().forEach((name, value) -> labels.put(name, value.text()));
        int count = boards.optional("count").map(BoardsSection::count).orElse(1);
        if (count == BoardFilter.NO_BOARD && (arch != null || type != null)) {
            throw boards.required("count").refuse("asks for no board, so arch and type have no place; remove them");
        }
        if (onTtsim && count != BoardFilter.NO_BOARD) {
            type = Board.TTSIM;
        }
        if (count != 1 && Board.TTSIM.equals(type)) {
            throw boards.required("count")
                    .refuse("must be 1 on ttsim, where a test's process holds its whole simulator");
        }
        Integer max = boards.optional("max")
                .map(it -> it.integer(Math.max(1, count), 100_000))
                .orElse(null);
        return new BoardFilter(arch, type, max, labels, count);
    }

    private static int count(Value value) {
        return switch (spelling(value)) {
            case "all" -> BoardFilter.WHOLE_HOST;
            case "none" -> BoardFilter.NO_BOARD;
            default -> value.integer(0, 1024);
        };
    }

    private static String type(Value value) {
        // A Wormhole card's letter tells only its cooling, which a host cannot see.
        String typed = spelling(value).replaceFirst("^tt-", "").replaceFirst("^(n\\d{3})[sd]$", "$1");
        return switch (typed) {
            case "galaxy-wh", "wh-galaxy", "wormhole-galaxy" -> "galaxy-wormhole";
            case "galaxy-bh", "bh-galaxy", "blackhole-galaxy" -> "galaxy-blackhole";
            default -> {
                if (!TYPES.contains(typed.replaceFirst("^(p\\d{3})[a-z]$", "$1"))) {
                    throw value.refuse("names no board type: " + typed + "; the types are " + String.join(", ", TYPES));
                }
                yield typed;
            }
        };
    }

    private static String archOf(String type) {
        return type.startsWith("n") || type.endsWith(Architectures.WORMHOLE)
                ? Architectures.WORMHOLE
                : Architectures.BLACKHOLE;
    }

    private static String spelling(Value value) {
        return value.text().strip().toLowerCase(Locale.ROOT).replace('_', '-').replace(' ', '-');
    }
}
