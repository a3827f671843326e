package dev.ttfleet.coordinator.schedule;

import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Boards that can take a unit. The set only shrinks, so a search that found no board for a tree is not repeated. */
final class FreeBoards {
    private static final int FEW_BOARDS = 16;

    private final Set<Slot> slots;
    private final Set<Candidates.Reach> barren = new HashSet<>();

    /** Takes the set over. The first is the best. */
    FreeBoards(Set<Slot> slots) {
        this.slots = slots;
    }

    boolean isEmpty() {
        return slots.isEmpty();
    }

    boolean has(Slot slot) {
        return slots.contains(slot);
    }

    void take(List<Slot> gang) {
        gang.forEach(slots::remove);
    }

    /** The first whole gang that a unit may go to, on a host with its tree, whose first board passes a test. */
    Optional<List<Slot>> first(Backlog job, Candidates candidates, Set<Host> withTree, Predicate<Slot> fits) {
        // Where few hosts have the tree, their boards are quicker to go through than the offer.
        boolean rare = withTree.size() < slots.size() / FEW_BOARDS;
        if (barren.contains(candidates.reach())
                || (rare && candidates.choice().on(withTree).stream().noneMatch(slots::contains))) {
            barren.add(candidates.reach());
            return Optional.empty();
        }
        Iterator<Slot> offered = candidates.choice().among(slots).iterator();
        boolean any = false;
        while (offered.hasNext()) {
            Slot slot = offered.next();
            if (withTree.contains(slot.host()) && slots.containsAll(job.gangOf(slot))) {
                any = true;
                if (fits.test(slot)) {
                    return Optional.of(job.gangOf(slot));
                }
            }
        }
        if (!any) {
            barren.add(candidates.reach());
        }
        return Optional.empty();
    }
}
