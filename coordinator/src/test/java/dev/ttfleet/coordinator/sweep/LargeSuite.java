package dev.ttfleet.coordinator.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.coordinator.job.Observation;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures the planner of a suite at two sizes. bench/large-suite runs it. */
public final class LargeSuite {
    private LargeSuite() {}

    public static void main(String[] arguments) {
        measure(50);
        System.out.println(
                "| Tests | Delayed runs | Findings | Planning, for each unit | Restart | The planner's memory | All reports | JSON; Markdown |\n|---|---|---|---|---|---|---|---|");
        System.out.println(measure(500));
        System.out.println(measure(5000));
    }

    private static String measure(int tests) {
        var suite = new SuiteBoards();
        suite.notesRuns = false;
        suite.jobs.runs = 10;
        IntStream.range(0, tests)
                .forEach(it -> suite.add(
                        "tests/test_op" + it % 50 + ".py::test_op[" + it + "]", "op" + it % 50, "v" + it / 100, 150));
        for (int op = 0; op < 50; op++) {
            suite.jobs.files.put(
                    "op" + op + "/kernels/r.cpp",
                    "void kernel_main() {\ncb_push_back(0, 1);\n" + "cb_reserve_back(0, 1);\n".repeat(9) + "}\n");
            suite.jobs.files.put(
                    "op" + op + "/kernels/c.cpp",
                    "void kernel_main() {\n" + "cb_wait_front(0, 1);\n".repeat(11) + "}\n");
        }
        suite.race =
                (test, delays) -> test.startsWith("tests/test_op7.") && delays.getOrDefault(SuiteBoards.PUSH, 0) > 50
                        ? SuiteBoards.Ending.DRIFT
                        : SuiteBoards.Ending.PASS;
        Rack rack = suite.rack("budget: " + tests * 180 / 32 + "s", 32);
        long[] onBoards = {0};
        Function<Unit, Result> boards = rack.wholeUnit;
        rack.wholeUnit = unit -> {
            long start = System.nanoTime();
            Result result = boards.apply(unit);
            onBoards[0] += System.nanoTime() - start;
            return result;
        };
        long began = System.nanoTime();
        rack.finish();
        double planning = (System.nanoTime() - began - onBoards[0]) / 1e6 / rack.observations.size();

        List<byte[]> stored = rack.observations.stream().map(Json::bytes).toList();
        began = System.nanoTime();
        stored.forEach(it -> Json.read(it, Observation.class));
        var restarted = new AtomicReference<>(rack.freshPlanner());
        rack.journal.forEach(it -> it.accept(restarted.get()));
        double restart = (System.nanoTime() - began) / 1e9;

        began = System.nanoTime();
        List<String> reports = Stream.of("json", "md", "junit", "overview")
                .map(it -> rack.report(restarted.get(), it))
                .toList();
        double reporting = (System.nanoTime() - began) / 1e9;
        long with = heap();
        restarted.set(null);
        long memory = with - heap();
        JsonNode json = rack.json();
        if (json.get("findings").size() != 1 || !reports.get(0).equals(rack.report("json")) || stored.isEmpty()) {
            throw new AssertionError("the race was missed, or the restart lost something");
        }
        return String.format(
                Locale.ROOT,
                "| %,d | %,d | %d | %.1f ms | %.1f s | %.0f MB | %.1f s | %.1f MB; %d kB |",
                tests,
                json.get("runs").asLong(),
                json.get("findings").size(),
                planning,
                restart,
                memory / 1e6,
                reporting,
                reports.get(0).length() / 1e6,
                reports.get(1).length() / 1000);
    }

    private static long heap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
