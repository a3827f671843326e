package dev.ttfleet.coordinator.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Verdict;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AutoSweepTest {
    private static final String ACTORS = "actors: {math: {file: compute.cpp}, reader: {file: reader.cpp}}";

    private final Jobs jobs = new Jobs();

    @BeforeEach
    void writeKernelsWithoutHooks() {
        jobs.files.put("compute.cpp", "void kernel_main() {\n    tile_regs_acquire();\n}\n");
        jobs.files.put("reader.cpp", "void kernel_main() {\n#ifdef NEVER\n    noc_semaphore_inc(0, 1);\n#endif\n}\n");
    }

    private Rack rack(String keys, Rack.Silicon silicon) {
        var rack = new Rack(jobs.plan(keys), 4, 1, silicon);
        rack.sources = jobs;
        rack.jit = shot -> new Compiled(
                null,
                List.of(
                        new Compiled.Binary("compute", "trisc1", shot.text(jobs, "compute.cpp")),
                        new Compiled.Binary(
                                "reader",
                                "ncrisc",
                                shot.subject().contains("semaphore")
                                        ? jobs.files.get("reader.cpp")
                                        : shot.text(jobs, "reader.cpp"))),
                List.of(),
                List.of());
        return rack;
    }

    @Test
    void aDeadSiteCostsOnePointAndIsNotEscalated() {
        Rack rack =
                rack("counts: 0-20, escalate: [coarse, pairs, cores], max_pairs: 50, " + ACTORS, shot -> Verdict.PASS);
        assertThat(rack.finish().outcome()).isEqualTo("nothing-reproduced");
        assertThat(rack.observations)
                .filteredOn(it -> it.key().contains("semaphore"))
                .hasSize(1);
        assertThat(rack.points("reason", "dead")).hasSize(20);
        assertThat(rack.points("status", "done"))
                .hasSize(3 * 20 + 3 * 7 + 50 + 3 * 20)
                .allMatch(it -> it.get("injection").asText().equals("verified"));
        assertThat(rack.report("md"))
                .contains("dead: compiled out", "Escalations tried: coarse, pairs, cores. Not tried: none.");
    }

    @Test
    void fillersAndPlacementsAreAxes() {
        Rack rack = rack(
                "counts: 1-4, fillers: [tti_nop, sfpnop], placements: [after, before], " + ACTORS,
                shot -> shot.fails(
                        shot.text(jobs, "compute.cpp").matches("(?s).*rept 3.*SFPNOP.*DELAY_1 +tile_regs.*") ? 1 : 0));
        rack.finish();
        assertThat(rack.findings()).singleElement().asString().endsWith("tile_regs_acquire:sfpnop:before mismatch 3");
        assertThat(rack.report("md")).contains("The hook is at compute.cpp:2.");
    }

    @Test
    void aGuardThatFailsByItselfIsNoFindingOfItsCore() {
        Rack rack = rack(
                "counts: 1-4, escalate: cores, " + ACTORS,
                shot -> shot.fails(shot.text(jobs, "reader.cpp").contains("logical_x") ? 1 : 0));
        rack.finish();
        assertThat(rack.findings()).isEmpty();
        assertThat(rack.report("md")).contains("The test for the core alone");
    }

    @Test
    void actorsComeFromTheInspectorsList() {
        jobs.files.put("mcast/reader_receiver.cpp", "void kernel_main() {}\n");
        jobs.files.put("tt_metal/impl/dispatch/kernels/cq_prefetch.cpp", "");
        Rack rack = rack("counts: 1-2", shot -> shot.fails(shot.at("reader-reader_receiver:start", 2, 2) ? 1 : 0));
        rack.jit = shot -> new Compiled(
                null,
                List.of(),
                List.of(
                        new Compiled.Kernel("compute", "compute.cpp", List.of("trisc0", "trisc1", "trisc2")),
                        new Compiled.Kernel("reader", "reader.cpp", List.of("ncrisc")),
                        new Compiled.Kernel("reader_receiver", "mcast/reader_receiver.cpp", List.of("brisc")),
                        new Compiled.Kernel(
                                "cq_prefetch", "tt_metal/impl/dispatch/kernels/cq_prefetch.cpp", List.of("brisc")),
                        new Compiled.Kernel("made", "/tmp/made.cpp", List.of("brisc"))),
                List.of());
        assertThat(rack.report("md")).contains("partial");
        rack.finish();
        assertThat(rack.json().get("actors"))
                .extracting(it -> it.get("name").asText())
                .containsExactly("unpack", "math", "pack", "reader-reader_receiver", "reader-reader");
        assertThat(rack.findings()).containsExactly("reader-reader_receiver:start mismatch 2");
        assertThat(rack.followUp("replay", "{}").finish().outcome()).isEqualTo("reproduced");
    }

    @Test
    void aTestWithoutAnInspectorsListAsksForActors() {
        assertThat(rack("counts: 1", shot -> Verdict.PASS).finish().message()).contains("list sweep.actors");
    }
}
