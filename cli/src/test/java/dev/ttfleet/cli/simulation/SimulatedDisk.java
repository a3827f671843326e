package dev.ttfleet.cli.simulation;

import dev.ttfleet.agent.board.state.BoardRecord;
import dev.ttfleet.agent.host.Entry;
import java.util.ArrayList;
import java.util.List;

/** An agent's journal. The agent's death tears the write under way; the host's also loses what was not synced. */
final class SimulatedDisk {
    private final Timeline time;
    private List<Entry> entries = new ArrayList<>();
    private int synced;
    private List<Entry> underWay;
    private boolean replacing;
    boolean full;

    SimulatedDisk(Timeline time) {
        this.time = time;
    }

    void begin(List<Entry> batch, boolean replace) {
        if (underWay != null) {
            throw new AssertionError("two writes at once");
        }
        underWay = batch;
        replacing = replace;
    }

    /** Ends the write under way, and says whether it worked. */
    boolean end(boolean durable) {
        if (full) {
            tear();
            return false;
        }
        if (replacing) {
            entries = new ArrayList<>();
        }
        entries.addAll(underWay);
        synced = durable ? entries.size() : synced;
        underWay = null;
        return true;
    }

    void tear() {
        if (underWay != null && !replacing) {
            entries.addAll(underWay.subList(0, time.between(0, underWay.size())));
        } else if (underWay != null && !full && time.chance(0.5)) {
            end(true);
        }
        underWay = null;
    }

    void losePower() {
        entries = new ArrayList<>(entries.subList(0, time.between(synced, entries.size())));
        synced = entries.size();
    }

    List<Entry> read() {
        return List.copyOf(entries);
    }

    boolean hasResult(String attempt) {
        return entries.stream()
                .anyMatch(entry ->
                        entry.finished() != null && entry.finished().attempt().equals(attempt));
    }

    boolean hasIntent(String board) {
        return entries.subList(0, synced).stream()
                .map(Entry::board)
                .filter(record -> record != null && record.card().id().equals(board))
                .reduce((earlier, later) -> later)
                .filter(BoardRecord::resetting)
                .isPresent();
    }
}
