package dev.ttfleet.agent.board;

import dev.ttfleet.common.work.Board;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The board that a unit runs on, as the test needs to know it. */
public interface Seat {
    /** The first, where the unit has several. */
    Board board();

    /** The ids of all its boards. */
    List<String> boardIds();

    /** Its chips' full lower-case PCI addresses. */
    List<String> pci();

    /** Its chips' device node numbers, as they are now. */
    List<Integer> nodes();

    /** The ttsim library or folder, if the board is a simulator. */
    Optional<Path> simulator();

    /** Whether its boards have run nothing since they were reset. */
    boolean justReset();

    /** The processes that the driver shows as holding this board; none where it cannot tell. */
    Set<Long> holders();

    /** The processes that the driver shows as holding each of this host's other boards, by board id. */
    Map<String, Set<Long>> holdersElsewhere();
}
