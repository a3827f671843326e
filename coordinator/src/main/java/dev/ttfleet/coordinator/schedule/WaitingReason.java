package dev.ttfleet.coordinator.schedule;

import dev.ttfleet.common.api.BoardView;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.coordinator.job.BoardFilter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what the fleet is doing for a job, or why it does nothing. */
public final class WaitingReason {
    private static final int MOST_BOARDS_NAMED = 3;

    private WaitingReason() {}

    /** Empty while the job has a unit on a board. */
    public static Optional<String> of(Demand demand, Fleet fleet, Instant now) {
        boolean limited =
                demand.underWay().isEmpty() && demand.planner().awaited().isPresent();
        return cause(demand, fleet, now)
                .map(it -> limited
                        ? it + "; after " + BoardWait.LIMIT.toHours() + " hours of this it ends with the report so far"
                        : it);
    }

    private static Optional<String> cause(Demand demand, Fleet fleet, Instant now) {
        if (demand.underWay().values().stream().anyMatch(Attempt::mayBeRunning)) {
            return Optional.empty();
        }
        List<String> building = fleet.hosts().stream()
                .filter(host -> demand.treesNeeded().stream().anyMatch(host::isBuilding))
                .map(Host::name)
                .toList();
        if (!building.isEmpty()) {
            return Optional.of("checking out and building on " + String.join(", ", building));
        }
        BoardFilter filter = demand.filter();
        boolean onCpus = filter.count() == BoardFilter.NO_BOARD;
        List<Slot> all = fleet.slots().stream()
                .filter(slot -> (slot.board().kind() == Board.Kind.CPU) == onCpus)
                .toList();
        if (all.isEmpty()) {
            return Optional.of(
                    fleet.hosts().isEmpty()
                            ? "waiting: no agent has joined; start one with ttfleet agent"
                            : onCpus ? "waiting: no agent offers its CPUs" : "waiting: no agent has found a board");
        }
        List<Slot> matching = all.stream().filter(demand::matches).toList();
        if (matching.isEmpty()) {
            boolean onlyTtsim = !filter.wantsTtsim()
                    && all.stream().allMatch(slot -> slot.board().kind() == Board.Kind.TTSIM);
            return Optional.of(
                    onlyTtsim
                            ? "waiting: the fleet has only simulator boards, which a job must ask for with boards.type: ttsim, or --type ttsim"
                            : "waiting: no board matches " + describe(filter) + "; the fleet has "
                                    + tally(all.stream()
                                            .map(slot -> slot.board().type() + " ("
                                                    + slot.board().arch() + ")")));
        }
        if (Gangs.of(matching, filter.count()).values().stream()
                .noneMatch(gang -> filter.max() == null || gang.size() <= filter.max())) {
            return Optional.of(
                    filter.count() == BoardFilter.WHOLE_HOST
                            ? "waiting: on no host do all boards match the job's boards section"
                            : "waiting: no host has " + filter.count() + " boards that match");
        }
        if (matching.stream()
                .noneMatch(slot -> demand.times().fitsUnit(slot, now)
                        && (demand.treesNeeded().stream().anyMatch(slot.host()::has)
                                || demand.times().fitsBuild(slot.host(), now)))) {
            return Optional.of(
                    "waiting: every host that matches will leave before the job's next build or unit could end");
        }
        List<BoardView> views = matching.stream().map(fleet::view).toList();
        String reasons = views.stream()
                .filter(board -> board.reason() != null)
                .limit(MOST_BOARDS_NAMED)
                .map(board -> "; " + board.id() + " on " + board.host() + ": " + board.reason())
                .collect(Collectors.joining());
        Optional<String> awaited = demand.planner().awaited();
        if (awaited.isPresent() && views.stream().anyMatch(board -> board.state() == BoardView.State.IDLE)) {
            return Optional.of("waiting for " + awaited.get() + reasons);
        }
        boolean slotsTaken = views.stream().anyMatch(board -> board.state() == BoardView.State.IDLE)
                && matching.stream().map(Slot::host).filter(Host::takesWork).noneMatch(Host::hasBuildSlot);
        return Optional.of(
                slotsTaken
                        ? "waiting for a build slot: other jobs' builds hold them all"
                        : "waiting for a board: " + tally(views.stream().map(board -> Json.word(board.state())))
                                + (demand.outranked() ? "; jobs of a higher priority go first" : "") + reasons);
    }

    private static String describe(BoardFilter filter) {
        List<String> parts = new ArrayList<>();
        if (filter.arch() != null) {
            parts.add("arch " + filter.arch());
        }
        if (filter.type() != null) {
            parts.add("type " + filter.type());
        }
        filter.labels().forEach((label, value) -> parts.add("label " + label + "=" + value));
        return String.join(", ", parts);
    }

    private static String tally(Stream<String> words) {
        return words
                .collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(entry -> entry.getValue() + " " + entry.getKey())
                .collect(Collectors.joining(", "));
    }
}
