package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.jit.KernelElf;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.coordinator.sweep.discover.InspectedKernels;
import dev.ttfleet.coordinator.sweep.inject.source.Delay;
import dev.ttfleet.coordinator.sweep.inject.source.Hooks;
import dev.ttfleet.coordinator.sweep.inject.source.Labels;
import dev.ttfleet.coordinator.sweep.inject.source.LiveHooks;
import dev.ttfleet.coordinator.sweep.inject.source.SiteFinder;
import dev.ttfleet.coordinator.sweep.model.ActorRole;
import dev.ttfleet.coordinator.sweep.model.ActorSites;
import dev.ttfleet.coordinator.sweep.model.Filler;
import dev.ttfleet.coordinator.sweep.model.HookTable;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.Placement;
import dev.ttfleet.coordinator.sweep.model.Site;
import dev.ttfleet.coordinator.sweep.model.SiteOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The kernels of nine real ttnn tests, through tt-metal's JIT and Tenstorrent's compiler. No kernel runs. */
class RealKernelsIT {
    private static final Pattern LABEL = Pattern.compile("ttfleet_(\\w+)_%=");

    private static RealStack stack;

    @BeforeAll
    static void prepare(@TempDir Path folder) throws IOException {
        stack = RealStack.prepare(folder, "");
    }

    @ParameterizedTest
    @CsvSource({"wormhole, 483", "blackhole, 518"})
    void everySiteIsFoundAndItsHookAddsExactlyItsCount(String arch, int sites) throws IOException {
        RealStack.Compilation plain = stack.compile(arch, List.of());
        List<Kernel> kernels = InspectedKernels.actors(
                plain.kernels(), path -> stack.read(path).isPresent());
        List<ActorSites> scanned = SiteFinder.scan(kernels, SiteOptions.DEFAULT, plain.images(), stack::read);
        RealStack.Compilation labelled = stack.compile(arch, Labels.edits(scanned));
        List<ActorSites> live = Labels.sift(scanned, labelled.images()).actors();

        assertThat(kernels.stream().map(Kernel::file).distinct())
                .containsExactlyInAnyOrderElementsOf(plain.kernels().stream()
                        .map(Compiled.Kernel::source)
                        .distinct()
                        .toList());
        assertThat(live).allSatisfy(RealKernelsIT::hasItsHandshakes);
        assertThat(names(live, "math-eltwise_sfpu"))
                .as("behind a macro that the host defines")
                .anyMatch(it -> it.contains("sfpu_params") || it.contains("sfpu_start"));
        assertThat(names(live, "reader-reader_bmm_tile_layout_in0_sender_padding"))
                .anyMatch(it -> it.endsWith(":noc_semaphore_set_multicast"));
        assertThat(names(live, "unpack-pack_untilize")).noneMatch(it -> it.contains("unpack_to_dest"));
        assertThat(live.stream().mapToInt(it -> it.sites().size()).sum()).isEqualTo(sites);

        // Every site at once, each with a count of its own.
        var delays = new ArrayList<Delay>();
        for (ActorSites actor : live) {
            for (Site site : actor.sites()) {
                delays.add(new Delay(
                        actor,
                        site,
                        Placement.AFTER,
                        Filler.usual(actor.kernel().role()),
                        1 + actor.sites().indexOf(site),
                        null));
            }
        }
        RealStack.Compilation hooked = stack.compile(arch, Hooks.edits(delays));
        assertThat(hooked.elfs()).hasSameSizeAs(plain.elfs()).hasSameSizeAs(labelled.elfs());
        for (int index = 0; index < plain.elfs().size(); index++) {
            Compiled.Image labels = labelled.images().get(index);
            long added = delays.stream()
                    .mapToLong(it -> (long) it.count()
                            * labels.labels().getOrDefault(label(it), List.of()).size())
                    .sum();
            assertThat(stack.nops(hooked.elfs().get(index))
                            - stack.nops(plain.elfs().get(index)))
                    .as("the NOPs added to %s on %s", labels.kernel(), labels.processor())
                    .isPositive()
                    .isEqualTo(added);
        }
        liveHooksDelayByExactlyTheirCount(arch, live, labelled);
    }

    private static void liveHooksDelayByExactlyTheirCount(
            String arch, List<ActorSites> actors, RealStack.Compilation labelled) throws IOException {
        // The readers get a filler of the job's own, which is two instructions long.
        var twice = new Filler("twice", false, "nop; nop", List.of(ActorRole.READER));
        List<Delay> hooks = actors.stream()
                .flatMap(actor -> actor.sites().stream()
                        .limit(4)
                        .map(site -> new Delay(
                                actor,
                                site,
                                Placement.AFTER,
                                actor.kernel().role() == ActorRole.READER
                                        ? twice
                                        : Filler.usual(actor.kernel().role()),
                                0,
                                null)))
                .toList();
        var table = new HookTable(
                arch,
                Labels.tableAddress(labelled.images()).orElseThrow(),
                127,
                hooks.stream()
                        .map(it -> NamedDelay.at(
                                it.actor().kernel().actor(), it.site().name()))
                        .toList());
        assertThat(table.address()).isEqualTo(arch.equals("wormhole") ? 0x3380 : 0x33a0);

        var found = new HashSet<Integer>();
        for (KernelElf elf : stack.compile(arch, LiveHooks.edits(table, hooks)).elfs()) {
            int[] text = stack.text(elf);
            for (int index = 0; index < hooks.size(); index++) {
                long address = table.address() + 4L * index;
                int length = twice.equals(hooks.get(index).filler()) ? 2 : 1;
                for (int start : HookInterpreter.starts(text, address).toArray()) {
                    found.add(index);
                    HookInterpreter idle = new HookInterpreter(text, address, 0).run(start);
                    assertThat(List.of(idle.nops, idle.others, idle.word)).containsExactly(0, 3, 0);
                    var overheads = new HashSet<Integer>();
                    for (int count : List.of(1, 2, 57, 127)) {
                        int word = table.step(List.of(table.hooks().get(index).times(count)))
                                .writes()
                                .get(0)
                                .value();
                        HookInterpreter hook = new HookInterpreter(text, address, word).run(start);
                        assertThat(hook.nops).isEqualTo(length * count);
                        assertThat(hook.word).as("one pass is counted").isEqualTo((word | HookTable.RAN) + (1 << 12));
                        overheads.add(hook.others);
                    }
                    assertThat(overheads).hasSize(1);
                    assertThat(new HookInterpreter(text, address, -1).run(start).nops)
                            .as("a word that nobody wrote")
                            .isEqualTo(length * 127);
                }
            }
        }
        assertThat(found).hasSameSizeAs(hooks);
    }

    private static void hasItsHandshakes(ActorSites actor) {
        List<String> wanted = switch (actor.kernel().role()) {
            case UNPACK -> List.of("cb_wait_front", "wait_for_next_context", "t6_semaphore_get", "cb_pop_front");
            case MATH ->
                List.of(
                        "tile_regs_acquire|acquire_dst|llk_math_wait_for_dest_available",
                        "set_math_semaphores",
                        "tile_regs_commit|release_dst|llk_math_dest_section_done");
            case PACK ->
                List.of(
                        "cb_reserve_back",
                        "tile_regs_wait|acquire_dst|llk_packer_wait_for_math_done",
                        "_llk_packer_set_math_semaphore_",
                        "cb_push_back");
            case READER -> List.of("cb_reserve_back", "cb_push_back");
            case WRITER -> List.of("cb_wait_front", "noc_async_write_barrier", "cb_pop_front");
        };
        List<String> names = actor.sites().stream().map(Site::name).toList();
        assertThat(names).contains(Site.START);
        wanted.forEach(call -> assertThat(names)
                .as("%s of %s", call, actor.kernel().actor())
                .anyMatch(it -> it.matches(".*:(" + call + ")(:\\d+)?")));
        assertThat(actor.missing()).isEmpty();
        assertThat(actor.refusals()).noneMatch(it -> it.file().contains("dprint"));
    }

    private static List<String> names(List<ActorSites> actors, String actor) {
        return actors.stream()
                .filter(it -> it.kernel().actor().equals(actor))
                .findFirst()
                .orElseThrow()
                .sites()
                .stream()
                .map(Site::name)
                .toList();
    }

    private static String label(Delay delay) {
        ActorSites actor = delay.actor();
        var alone = new ActorSites(actor.kernel(), false, List.of(delay.site()), List.of(), actor.files(), List.of());
        return LABEL.matcher(Labels.edits(List.of(alone)).toString())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
