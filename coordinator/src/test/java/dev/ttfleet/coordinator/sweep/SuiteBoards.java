package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Fixtures;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Step;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Trial;
import dev.ttfleet.common.work.Unit;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A suite on simulated boards. Each test has a reader and a compute kernel, and a race is a function of the delays in force. */
final class SuiteBoards {
    static final String PUSH = "reader:r.cpp:kernel_main:cb_push_back";
    static final String RESERVE = "reader:r.cpp:kernel_main:cb_reserve_back";
    static final String WAIT = "unpack:c.cpp:kernel_main:cb_wait_front";

    private static final long TABLE = 0x3380;
    private static final Pattern WORD = Pattern.compile("%%hi\\((\\d+)\\)");
    private static final Pattern PLAIN = Pattern.compile("\\.rept (\\d+)");
    private static final Pattern MACRO = Pattern.compile("TTFLEET_DELAY_\\d+");

    /** What one run comes to. */
    enum Ending {
        PASS,
        DRIFT,
        VARY,
        MISMATCH,
        HANG,
        SKIP
    }

    interface Race {
        Ending run(String test, Map<String, Integer> delays);
    }

    /** {@code folder} has its kernels, and tests with the same {@code binary} there compile alike. An empty folder means no kernel. */
    record Case(String folder, String binary, Duration time) {}

    final Jobs jobs = new Jobs();
    final Map<String, Case> cases = new TreeMap<>();

    /** Each delayed run of the last sweep, as "TEST SITE:COUNT". */
    final List<String> tried = new ArrayList<>();

    boolean notesRuns = true;
    boolean live = true;
    boolean onlyPlainNopsFail;

    /** As "TEST SITE". */
    String neverRuns = "";

    /** The tests that end otherwise wherever live hooks are compiled in. */
    Map<String, Ending> withLiveHooks = Map.of();

    Race race = (test, delays) -> Ending.PASS;
    private long varied;

    SuiteBoards() {
        jobs.runs = 1;
    }

    void add(String test, String folder, String binary, int millis) {
        cases.put(test, new Case(folder, binary, Duration.ofMillis(millis)));
        jobs.files.putIfAbsent(
                folder + "/kernels/r.cpp", "void kernel_main() {\ncb_reserve_back(0, 1);\ncb_push_back(0, 1);\n}\n");
        jobs.files.putIfAbsent(
                folder + "/kernels/c.cpp",
                "void kernel_main() {\n#if COMPILE_FOR_TRISC == 0\ncb_wait_front(0, 1);\n#endif\n}\n");
    }

    /** Runs a sweep to its end, and keeps what it leaves for the next. */
    Rack sweep(String keys, int size) {
        Rack rack = rack(keys, size);
        rack.finish();
        rack.planner.carryover().forEach((key, value) -> jobs.carried.put(key, Json.text(value)));
        return rack;
    }

    Rack rack(String keys, int size) {
        tried.clear();
        var rack =
                new Rack(jobs.plan("each: test, sites: {drop: [math, pack]}, " + keys), size, 1, shot -> Verdict.PASS);
        rack.sources = jobs;
        rack.wholeUnit = this::run;
        return rack;
    }

    private Result run(Unit unit) {
        String page = unit.trial().env().get("TTFLEET_PYTEST_LIST");
        if (page != null) {
            Map<String, Verdict> listed = cases.keySet().stream()
                    .skip(Long.parseLong(page.split(":", -1)[0]))
                    .limit(Trial.MOST_LISTED)
                    .collect(Collectors.toMap(it -> it, it -> it.contains("::") ? Verdict.PASS : Verdict.ERROR));
            return result(List.of(Fixtures.run(Verdict.PASS).withProducts(Map.of(), listed)), Compiled.UNKNOWN);
        }
        String test = unit.trial().tests().get(0);
        Case own = cases.get(test);
        Map<String, String> hooks = hooksOf(unit, own);
        var sites = new HashMap<Integer, String>();
        var plain = new HashMap<String, Integer>();
        hooks.forEach((site, text) -> {
            WORD.matcher(text)
                    .results()
                    .limit(1)
                    .forEach(it -> sites.put((int) (Long.parseLong(it.group(1)) - TABLE) / 4, site));
            PLAIN.matcher(text)
                    .results()
                    .filter(it -> unit.step() == null)
                    .forEach(it -> plain.put(site, Integer.parseInt(it.group(1))));
        });
        var runs = new ArrayList<Run>();
        for (int number = 0; number < unit.trial().runs(); number++) {
            Step step = unit.step() == null || unit.step().each().isEmpty()
                    ? unit.step()
                    : unit.step().each().get(number);
            var delays = new HashMap<>(plain);
            var words = new HashMap<String, Double>();
            if (step != null) {
                step.writes().stream()
                        .filter(it -> (it.value() & HookTable.LARGEST_COUNT) > 0)
                        .forEach(it -> delays.put(sites.get(it.index()), it.value() & HookTable.LARGEST_COUNT));
                step.reads()
                        .forEach(it -> words.put(
                                Step.metric(it), neverRuns.equals(test + " " + sites.get(it)) ? 0.0 : HookTable.RAN));
            }
            if (notesRuns) {
                delays.forEach((site, count) -> tried.add(test + " " + site + ":" + count));
            }
            Ending ending = step != null && withLiveHooks.containsKey(test)
                    ? withLiveHooks.get(test)
                    : race.run(test, onlyPlainNopsFail ? plain : delays);
            boolean passes = ending.compareTo(Ending.VARY) <= 0;
            runs.add(new Run(
                            passes ? Verdict.PASS : Verdict.valueOf(ending.name()),
                            null,
                            own.time(),
                            passes ? null : "the test says " + ending,
                            words)
                    .withDigest(new Run.Digest(
                            step == null ? "seed0" : "live" + number % 2,
                            ending == Ending.VARY ? "v" + varied++ : ending.name())));
            if (ending == Ending.HANG || ending == Ending.SKIP) {
                break;
            }
        }
        return result(
                runs, unit.trial().capture().kernels() && !own.folder().isEmpty() ? compiled(own) : Compiled.UNKNOWN);
    }

    private Compiled compiled(Case own) {
        String kernels = own.folder() + "/kernels/";
        return new Compiled(
                null,
                List.of(new Compiled.Binary("r", "ncrisc", own.binary())),
                List.of(
                        new Compiled.Kernel("r", kernels + "r.cpp", List.of("ncrisc")),
                        new Compiled.Kernel("c", kernels + "c.cpp", List.of("trisc0"))),
                List.of(new Compiled.Image(
                        "k",
                        "trisc0",
                        Map.of(own.folder() + "/api.h", List.of()),
                        true,
                        List.of(),
                        live ? Map.of("table", List.of(TABLE)) : Map.of())));
    }

    /** A process takes five seconds to start. */
    private static Result result(List<Run> runs, Compiled compiled) {
        Duration time = runs.stream().map(Run::time).reduce(Duration.ofSeconds(5), Duration::plus);
        return new Result(
                Outcome.COMPLETED,
                null,
                runs,
                new Timings(Instant.EPOCH, Duration.ZERO, Duration.ZERO, time),
                compiled,
                null);
    }

    /** The text of each hook by its site. A hook's macro stands on the line of its site. */
    private Map<String, String> hooksOf(Unit unit, Case own) {
        var hooks = new HashMap<String, String>();
        var shot = new Rack.Shot(unit, "", null, null);
        Map.of("r.cpp", "reader", "c.cpp", "unpack").forEach((file, actor) -> {
            String text = shot.text(jobs, own.folder() + "/kernels/" + file);
            text.substring(Math.max(0, text.indexOf("void kernel_main")))
                    .lines()
                    .forEach(line -> MACRO.matcher(line)
                            .results()
                            .forEach(macro -> hooks.put(
                                    actor + ":"
                                            + (line.startsWith("void")
                                                    ? "start"
                                                    : file + ":kernel_main:" + line.split("\\(", -1)[0]),
                                    text.lines()
                                            .filter(it -> it.startsWith("#define " + macro.group() + " "))
                                            .findFirst()
                                            .orElseThrow())));
        });
        return hooks;
    }
}
