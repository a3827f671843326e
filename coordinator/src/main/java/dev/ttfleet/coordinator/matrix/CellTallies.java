package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.api.Progress;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Board;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Observation;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Tallies the runs that count, cell by cell. */
final class CellTallies {
    /** The most characters of output that are kept to make diffs from. */
    private static final long TEXT_BUDGET = 32L << 20;

    private static final int MOST_HEADLINES = 50;

    private final MatrixPlan plan;
    private final Map<Integer, Cell> cells = new HashMap<>();

    /** Copies of the cells that have not changed since the last snapshot, which keep the next snapshot quick. */
    private final Map<Integer, Cell> copies = new HashMap<>();

    private final Map<String, String> texts = new HashMap<>();
    private final Map<String, Board> boards = new TreeMap<>();
    private final Set<String> headlines = new LinkedHashSet<>();
    private final HostRecords hosts = new HostRecords();
    private long textSize;
    private long accounted;

    CellTallies(MatrixPlan plan) {
        this.plan = plan;
    }

    /** Takes the result of {@code planned} runs from {@code first} on, of which fewer may have been done. */
    void add(CellRun first, int planned, Observation observation) {
        accounted += planned;
        Result result = observation.result();
        Board board = observation.board();
        if (result.outcome() != Outcome.COMPLETED || board == null) {
            excuse(first.cell(), observation);
            return;
        }
        boards.put(board.id(), board);
        copies.remove(first.cell());
        Cell cell = cell(first.cell());
        for (int i = 0; i < Math.min(planned, result.runs().size()); i++) {
            Run run = result.runs().get(i);
            boolean hashed = run.verdict() == Verdict.PASS
                    && !plan.trial().capture().products().outputs().isEmpty();
            cell.samples()
                    .put(
                            first.run() + i,
                            new Cell.Sample(
                                    run.verdict(),
                                    run.exitCode(),
                                    run.evidence(),
                                    run.time(),
                                    run.metrics(),
                                    hashed ? run.outputsHash() : null,
                                    board,
                                    observation.attempt()));
            run.tests().forEach((test, verdict) -> cell.tests().merge(test, Cell.Score.of(verdict), Cell.Score::plus));
            run.outputs().values().forEach(this::keepText);
            if (Cell.failed(run.verdict())) {
                headline(cell, "fails");
            } else if (hashed) {
                addVariant(cell, run);
            }
        }
    }

    /** Takes back a result in which every run failed. */
    void retract(CellRun first, int planned, Observation observation) {
        accounted -= planned;
        copies.remove(first.cell());
        Cell cell = cell(first.cell());
        cell.samples().subMap(first.run(), first.run() + planned).clear();
        for (Run run : observation.result().runs()) {
            run.tests().forEach((test, verdict) -> cell.tests().merge(test, Cell.Score.of(verdict), Cell.Score::minus));
        }
        if (cell.firstFailure().isEmpty()) {
            headlines.remove(headlineOf(cell, "fails"));
        }
    }

    HostRecords hosts() {
        return hosts;
    }

    /** Notes why a cell's runs could not be done. */
    void excuse(int index, Observation observation) {
        copies.remove(index);
        Cell cell = cell(index);
        String reason = Objects.requireNonNullElse(
                observation.result().reason(), Json.word(observation.result().outcome()));
        cells.put(index, new Cell(index, cell.samples(), cell.tests(), cell.variants(), reason));
    }

    private void addVariant(Cell cell, Run run) {
        Map<String, String> files = new TreeMap<>();
        run.outputs().forEach((path, output) -> files.put(path, output.sha256()));
        String hash = run.outputsHash();
        cell.variants()
                .merge(
                        hash,
                        new Cell.Variant(hash, files, 1),
                        (old, one) -> new Cell.Variant(hash, old.files(), old.runs() + 1));
        if (cell.unstable()) {
            headline(cell, "gives more than one output");
        }
    }

    private void keepText(Run.Output output) {
        String text = output.text();
        if (text != null && textSize < TEXT_BUDGET && texts.putIfAbsent(output.sha256(), text) == null) {
            textSize += text.length();
        }
    }

    private void headline(Cell cell, String what) {
        if (headlines.size() < MOST_HEADLINES) {
            headlines.add(headlineOf(cell, what));
        }
    }

    private String headlineOf(Cell cell, String what) {
        return MatrixPlan.label(plan.params(cell.index())) + " " + what;
    }

    private Cell cell(int index) {
        return cells.computeIfAbsent(
                index, it -> new Cell(it, new TreeMap<>(), new TreeMap<>(), new LinkedHashMap<>(), null));
    }

    Progress progress() {
        return new Progress(
                accounted,
                plan.runs(),
                "runs",
                plan.compare() == null ? "running" : "comparing " + plan.compare(),
                List.copyOf(headlines));
    }

    MatrixSnapshot snapshot() {
        List<Cell> all = IntStream.range(0, plan.cells().size())
                .mapToObj(index -> copies.computeIfAbsent(index, this::copy))
                .toList();
        return new MatrixSnapshot(plan, all, new HashMap<>(texts), List.copyOf(boards.values()), hosts.remarks());
    }

    private Cell copy(int index) {
        Cell cell = cell(index);
        return new Cell(
                index,
                new TreeMap<>(cell.samples()),
                new TreeMap<>(cell.tests()),
                new LinkedHashMap<>(cell.variants()),
                cell.samples().size() < plan.trial().runs() ? cell.trouble() : null);
    }
}
