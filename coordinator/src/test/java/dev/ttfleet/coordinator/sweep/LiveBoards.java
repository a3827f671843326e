package dev.ttfleet.coordinator.sweep;

import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Edit;
import dev.ttfleet.common.work.Step;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Boards that work out a unit's delays from its edits and its step, as the compiler and the hooks would. */
final class LiveBoards {
    private static final long TABLE = 0x3380;
    private static final Pattern WORD = Pattern.compile("%%hi\\((\\d+)\\)");
    private static final Pattern PLAIN = Pattern.compile("\\.rept (\\d+)");
    private static final Pattern CORE = Pattern.compile("x\\(\\) == (\\d+) .*y\\(\\) == (\\d+)");
    private static final Pattern MACRO = Pattern.compile("TTFLEET_DELAY_\\d+");
    private static final Map<String, String> ACTORS = Map.of("r.cpp", "reader", "c.cpp", "unpack");

    /** {@code delays} has the counts above zero by site, with {@code @X,Y} for one core. */
    interface Race {
        Verdict run(Map<String, Integer> delays, boolean live);
    }

    String neverRuns = "";

    /** How many live hooks an actor has room for. */
    int room = 99;

    int mostHooksOfAnActor;
    long seed = 1;

    private final Jobs jobs;
    private final IdentityHashMap<List<Edit>, List<Hook>> hooksOfEdits = new IdentityHashMap<>();

    private record Hook(String site, String text, String actor, long word) {
        Hook(String site, String text) {
            this(
                    site,
                    text,
                    site.split(":", -1)[0],
                    WORD.matcher(text)
                            .results()
                            .mapToLong(it -> Long.parseLong(it.group(1)))
                            .findFirst()
                            .orElse(0));
        }
    }

    LiveBoards(Jobs jobs) {
        this.jobs = jobs;
    }

    Rack rack(String keys, int size, Race race) {
        var runs = new HashMap<String, Supplier<Verdict>>();
        var rack = new Rack(
                jobs.plan(keys),
                size,
                seed,
                shot -> runs.computeIfAbsent(shot.unit().key(), key -> runOf(shot, race))
                        .get());
        rack.sources = jobs;
        rack.jit = shot -> !shot.unit().trial().capture().kernels()
                ? Compiled.UNKNOWN
                : new Compiled(
                        null,
                        List.of(),
                        List.of(),
                        List.of(new Compiled.Image(
                                "k", "trisc0", Map.of(), false, List.of(), Map.of("table", List.of(TABLE)))));
        rack.metrics = this::words;
        return rack;
    }

    private Supplier<Verdict> runOf(Rack.Shot shot, Race race) {
        Step step = shot.unit().step();
        var delays = new HashMap<String, Integer>();
        List<Hook> hooks = hooks(shot);
        if (step == null) {
            for (Hook hook : hooks) {
                PLAIN.matcher(hook.text())
                        .results()
                        .forEach(count -> delays.put(
                                hook.site()
                                        + CORE.matcher(hook.text())
                                                .results()
                                                .map(it -> "@" + it.group(1) + "," + it.group(2))
                                                .findFirst()
                                                .orElse(""),
                                Integer.parseInt(count.group(1))));
            }
            return () -> race.run(delays, false);
        }
        int most = Collections.max(hooks.stream()
                        .collect(Collectors.groupingBy(Hook::actor, Collectors.counting()))
                        .values())
                .intValue();
        mostHooksOfAnActor = Math.max(mostHooksOfAnActor, most);
        step.writes().stream()
                .filter(it -> (it.value() & HookTable.LARGEST_COUNT) > 0)
                .forEach(it -> delays.put(
                        siteOf(hooks, it.index()) + (it.core() == null ? "" : "@" + it.core()),
                        it.value() & HookTable.LARGEST_COUNT));
        return () -> most > room ? Verdict.COMPILE_ERROR : race.run(delays, true);
    }

    private Map<String, Double> words(Rack.Shot shot) {
        Step step = shot.unit().step();
        return step == null
                ? Map.of()
                : step.reads().stream()
                        .collect(Collectors.toMap(
                                Step::metric,
                                index -> siteOf(hooks(shot), index).equals(neverRuns) ? 0.0 : HookTable.RAN));
    }

    private static String siteOf(List<Hook> hooks, int index) {
        return hooks.stream()
                .filter(it -> it.word() == TABLE + 4L * index)
                .findFirst()
                .orElseThrow()
                .site();
    }

    private List<Hook> hooks(Rack.Shot shot) {
        return shot.unit().step() == null
                ? read(shot)
                : hooksOfEdits.computeIfAbsent(shot.unit().edits(), it -> read(shot));
    }

    /** Each kernel has one call on a line, and a hook's macro stands on the line of its site. */
    private List<Hook> read(Rack.Shot shot) {
        var hooks = new ArrayList<Hook>();
        ACTORS.forEach((file, actor) -> {
            String text = shot.text(jobs, file);
            var seen = new HashMap<String, Integer>();
            text.substring(text.indexOf("void kernel_main")).lines().forEach(line -> {
                String call = line.split("\\(", -1)[0];
                int number = seen.merge(call, 1, Integer::sum);
                String site = actor + ":"
                        + (line.startsWith("void")
                                ? "start"
                                : file + ":kernel_main:" + call + (number == 1 ? "" : ":" + number));
                MACRO.matcher(line)
                        .results()
                        .forEach(macro -> hooks.add(new Hook(
                                site,
                                text.lines()
                                        .filter(it -> it.startsWith("#define " + macro.group() + " "))
                                        .findFirst()
                                        .orElseThrow())));
            });
        });
        return hooks;
    }
}
