package dev.ttfleet.coordinator.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Verdict;
import dev.ttfleet.coordinator.job.Observation;
import dev.ttfleet.coordinator.job.Planner;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a sweep learns from its first runs. The compiler here keeps every label but those after a call named in {@link #dead}. */
class DiscoveryTest {
    private static final Pattern LABEL = Pattern.compile("#define (TTFLEET_DELAY_\\d+) .*ttfleet_(\\w+)_%=");

    private final Jobs jobs = new Jobs();
    private final Map<String, List<Integer>> used = new HashMap<>();
    private String dead = "none";
    private boolean dependencyList;

    @BeforeEach
    void writeAKernelWhoseHeadersLieElsewhere() {
        jobs.files.put("op/k.cpp", """
        #include "api/all.h"
        void kernel_main() {
            step_init();
            step();
            HOST_DEFINED
        }
        """);
        jobs.files.put("hw/api/all.h", "#include \"llk.h\"\n#include \"dprint.h\"\n#include \"made_by_the_jit.h\"\n");
        jobs.files.put("hw/api/dprint.h", "void print() {\n    if (mailbox_read(0)) {}\n}\n");
        jobs.files.put("hw/api/op.h", "void op() {\n    TTI_SEMPOST(1);\n}\n");
        for (String arch : List.of("wormhole_b0", "blackhole")) {
            jobs.files.put("llk_" + arch + "/llk.h", """
        void step_init() {
            TTI_WRCFG(1);
        }
        void step() {
            TTI_STALLWAIT(1);
            tile_regs_acquire();
            if (off) { t6_mutex_acquire(0); print(); }
            if (mailbox_read(1)) {}
        }
        """);
        }
        used.putAll(Map.of(
                "op/k.cpp",
                List.of(2, 3, 4),
                "llk_wormhole_b0/llk.h",
                List.of(2, 5, 6, 8),
                "hw/api/op.h",
                List.of(2),
                "hw/api/dprint.h",
                List.of()));
    }

    private Rack rack(String keys, Rack.Silicon silicon) {
        var rack = new Rack(jobs.plan(keys), 1, 1, silicon);
        rack.sources = jobs;
        rack.jit = shot -> {
            var sources = new HashMap<String, List<Integer>>();
            used.forEach((path, lines) -> sources.put(
                    path.replace("wormhole_b0", shot.board().arch().replace("wormhole", "wormhole_b0")), lines));
            String all = sources.keySet().stream()
                    .filter(jobs.files::containsKey)
                    .map(it -> shot.text(jobs, it))
                    .collect(Collectors.joining());
            var labels = new HashMap<String, List<Long>>();
            LABEL.matcher(all)
                    .results()
                    .forEach(label -> all.lines()
                            .filter(line -> line.contains(" " + label.group(1) + " ")
                                    && !line.startsWith("#")
                                    && !line.contains(dead))
                            .findFirst()
                            .ifPresent(line -> labels.put(
                                    label.group(2),
                                    List.of(
                                            line.contains("STALLWAIT") || line.contains("tile_regs")
                                                    ? 8L
                                                    : line.hashCode()))));
            return new Compiled(
                    null,
                    List.of(),
                    List.of(new Compiled.Kernel("k", "op/k.cpp", List.of("trisc1"))),
                    List.of(new Compiled.Image(
                            "k", "trisc1", sources, dependencyList, List.of("made_by_the_jit.h"), labels)));
        };
        return rack;
    }

    private Rack finished() {
        Rack rack = rack("counts: 1, actors: {math: {file: op/k.cpp}}", shot -> Verdict.PASS);
        rack.finish();
        return rack;
    }

    private static List<String> swept(Rack rack) {
        return rack.observations.stream()
                .map(Observation::key)
                .filter(it -> it.startsWith("math:"))
                .map(it -> it.replaceAll(".*:(\\w+):1/.*", "$1"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sweepsWhatTheCompilerUsedWithAnchorsFirstAndStartUpLast(boolean fromADependencyList) {
        dead = "t6_mutex_acquire";
        dependencyList = fromADependencyList;
        if (dependencyList) {
            used.put("hw/api/all.h", List.of());
        }

        Rack rack = finished();

        assertThat(swept(rack)).containsExactly("start", "tile_regs_acquire", "TTI_SEMPOST", "TTI_WRCFG");
        JsonNode coverage = rack.json().at("/coverage/0");
        assertThat(coverage.path("not_compiled")).hasToString("[\"llk.h:step:t6_mutex_acquire\"]");
        assertThat(coverage.path("same_address"))
                .hasToString("{\"llk.h:step:TTI_STALLWAIT\":\"llk.h:step:tile_regs_acquire\"}");
        assertThat(coverage.path("refusals"))
                .extracting(it -> it.path("name").asText())
                .containsExactly("llk.h:step:mailbox_read");
        assertThat(rack.report("md")).doesNotContain("Could not follow", "dprint");
        assertThat(rack.planner.progress().plan()).contains("The test has 4 sites in 1 kernel:", "  op/k.cpp: math 4");
    }

    @Test
    void aCompiledHeaderThatTheSourceLacksIsNamed() {
        used.put("build/made.h", List.of(3));
        used.put("/opt/other/sync.h", List.of(9));
        jobs.files.merge("hw/api/all.h", "#include \"macros.h\"\n", String::concat);

        Rack rack = finished();

        assertThat(rack.json().path("message").asText()).contains("Parts of the kernels were not swept");
        assertThat(rack.json().at("/notes/0").asText())
                .startsWith(
                        "Could not follow /opt/other/sync.h; build/made.h; macros.h, so no synchronisation call in there was delayed for math.");
    }

    @Test
    void withNothingFromTheCompilerTheIncludesThatWereNotFoundAreNamed() {
        Rack rack = rack("counts: 1, actors: {math: {file: op/k.cpp}}", shot -> Verdict.PASS);
        rack.jit = shot -> Compiled.UNKNOWN;

        assertThat(rack.finish().message()).contains("Parts of the kernels were not swept");
        assertThat(rack.json().at("/notes/0").asText()).startsWith("Could not follow api/all.h");
    }

    @Test
    void aPatternMayMatchASiteThatOnlyTheFirstRunShows() {
        Rack rack =
                rack("counts: 1, sites: {keep: [TTI_WRCFG]}, actors: {math: {file: op/k.cpp}}", shot -> Verdict.PASS);
        rack.finish();

        assertThat(swept(rack)).containsExactly("TTI_WRCFG");
    }

    @Test
    void labelsThatDoNotCompileDropNoSite() {
        dead = "t6_mutex_acquire";
        Rack rack = rack("counts: 1", shot -> shot.subject().equals("labels") ? Verdict.COMPILE_ERROR : Verdict.PASS);
        rack.finish();

        assertThat(swept(rack)).contains("t6_mutex_acquire", "TTI_STALLWAIT");
    }

    @Test
    void eachArchitectureGivesItsOwnHeadersAndALateOneIsNamed() {
        Rack both = rack("counts: 1, actors: {math: {file: op/k.cpp}}", shot -> Verdict.PASS);
        both.boards.add(Rack.board("bh", "blackhole"));
        both.finish();
        assertThat(both.report("csv"))
                .contains("llk_blackhole.llk.h:step_init:TTI_WRCFG", "llk_wormhole_b0.llk.h:step_init:TTI_WRCFG");
        assertThat(both.report("md")).doesNotContain("came after");

        Rack late = rack("counts: 1, actors: {math: {file: op/k.cpp}}", shot -> Verdict.PASS);
        late.afterEachResult = () -> {
            if (late.observations.size() == 3) {
                late.boards.add(Rack.board("bh", "blackhole"));
            }
        };
        late.finish();
        assertThat(late.report("md")).contains("The first blackhole board came after the sites were found");
    }

    @Test
    void aRestartKnowsTheSame() {
        Rack rack = finished();
        Planner again = new SweepKind().planner(jobs.plan("counts: 1, actors: {math: {file: op/k.cpp}}"), 1);

        rack.journal.forEach(it -> it.accept(again));

        assertThat(rack.report(again, "json")).isEqualTo(rack.report("json"));
    }

    @Test
    void theCountsAboveOneThatDoesNotFitAreNotTried() {
        Rack rack = rack(
                "counts: 1-100, sites: {keep: [start]}, actors: {math: {file: op/k.cpp}}",
                shot -> shot.at("math:start", 21, 100) ? Verdict.COMPILE_ERROR : Verdict.PASS);

        assertThat(rack.finish().outcome()).isEqualTo("nothing-reproduced");
        assertThat(rack.points("status", "done")).hasSize(20);
        assertThat(rack.observations.stream()
                        .filter(it -> it.result().runs().get(0).verdict() == Verdict.COMPILE_ERROR)
                        .map(it -> Integer.valueOf(it.key().replaceAll("\\D", "")))
                        .toList())
                .endsWith(21)
                .isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(rack.points("status", "skipped"))
                .isNotEmpty()
                .allMatch(it -> it.path("reason").asText().endsWith("does not compile or fit"));
    }
}
