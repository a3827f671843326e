package dev.ttfleet.coordinator.bisect.search;

import dev.ttfleet.common.work.Board;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which boards a {@link BayesianSearch} runs on, and which of them have yet to be calibrated. */
final class ProbeBoards {
    /** More runs at once mostly repeat each other, and calibrating more boards would spend the budget on the ends. */
    static final int MOST = 32;

    private final Graph graph;
    private final Readings evidence;
    private final boolean calibrates;

    /** The calibration runs that gave no value. */
    private final Set<Want> refused = new HashSet<>();

    /** Whether some hosts have failed to start a commit that others ran, so that keeping to them could stall. */
    private boolean stranded;

    ProbeBoards(Graph graph, Readings evidence, boolean calibrates) {
        this.graph = graph;
        this.evidence = evidence;
        this.calibrates = calibrates;
    }

    void hear(Reading reading) {
        stranded |= reading.mark() == Mark.UNTESTABLE && reading.board() == null && evidence.isScored(reading.node());
    }

    void refuse(int end, String board) {
        refused.add(new Want(end, List.of(board)));
    }

    /** The sets of boards to choose from. While a place may be odd, it matters whether a run is inside it or outside. */
    List<List<Board>> choices(List<Board> fleet, Optional<BoardGroup> doubted) {
        if (calibrates && fleet.size() > MOST) {
            Set<String> unable =
                    refused.stream().flatMap(want -> want.boards().stream()).collect(Collectors.toSet());
            return List.of(fleet.stream()
                    .sorted(Comparator.comparing((Board board) -> unable.contains(board.id()))
                            .thenComparing(Board::host))
                    .limit(MOST)
                    .toList());
        }
        return doubted.filter(place -> !stranded)
                .map(place -> fleet.stream().collect(Collectors.partitioningBy(place::has)).values().stream()
                        .filter(side -> !side.isEmpty())
                        .toList())
                .filter(sides -> sides.size() > 1)
                .orElse(List.of(fleet));
    }

    boolean isCalibration(Want want) {
        return calibrates && want.boards().size() == 1;
    }

    /** A run of each end on each board that has not had one. */
    List<Want> calibration(List<Board> boards) {
        return calibrates
                ? Stream.of(graph.badEnd(), Graph.GOOD_END)
                        .flatMap(end -> missing(end, boards))
                        .toList()
                : List.of();
    }

    private Stream<Want> missing(int end, List<Board> boards) {
        Set<String> done = evidence.of(end).stream()
                .flatMap(reading -> Stream.ofNullable(reading.board()))
                .map(Board::id)
                .collect(Collectors.toSet());
        return boards.stream()
                .filter(board -> !done.contains(board.id()))
                .map(board -> new Want(end, List.of(board.id())))
                .filter(want -> !refused.contains(want));
    }
}
