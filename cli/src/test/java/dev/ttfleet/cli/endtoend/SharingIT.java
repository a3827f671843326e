package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.cli.lab.Repository;
import dev.ttfleet.cli.lab.UntilizeStory;
import dev.ttfleet.common.api.AttemptView;
import dev.ttfleet.common.disk.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedFleet.class)
class SharingIT {
    @TempDir
    Path folder;

    /** Each board ends exactly one unit of the sweep and then stays in its next, so the run can only pass by coming first. */
    @Test
    void aRunStartsWhenOneUnitOfAColleaguesSweepEnds(Fleet fleet) throws IOException {
        Path gates = Files.createDirectory(folder.resolve("gates"));
        Path test = Files.writeString(folder.resolve("test.sh"), """
                grep -Eq 'define NOP_COUNT +0' kernels/compute.cpp && exit 0
                cd '%s'
                if mkdir "$TTFLEET_BOARD"; then gate=../first; else gate=../later; fi
                until [ -e $gate ]; do sleep 0.05; done
                """.formatted(gates));
        String sweep = fleet.submit(JobText.sweep(UntilizeStory.repository(folder.resolve("op")))
                .with("test", "{command: \"bash '%s'\", runs: 1}".formatted(test))
                .sweepingMath("0-2000", "start"));
        Fleet.eventually("each board to run a unit and hold another")
                .atMost(Duration.ofSeconds(20))
                .until(() -> Folders.children(gates).size() == 4
                        && points(fleet, sweep).count() >= 8);

        var mine = Repository.create(folder.resolve("mine"));
        mine.write("note", "my turn\n").commit("Begin");
        var variables = new HashMap<>(fleet.variables());
        variables.put(
                "TTFLEET_TOKEN",
                fleet.ttfleet("token", "create", "sharing").exited(0).out().strip());
        try (var run =
                new Launched(mine.folder(), folder.resolve("run").toString(), variables, "run", "--", "cat", "note")) {
            Fleet.eventually("a held unit to make way")
                    .atMost(Duration.ofSeconds(20))
                    .until(() -> {
                        String newest = fleet.api().jobs(1).get(0).id();
                        return !newest.equals(sweep)
                                && units(fleet, newest).findAny().isPresent();
                    });
            Files.createFile(folder.resolve("first"));
            assertThat(run.awaitExit().exited(0).out()).contains("my turn");
        }
        assertThat(points(fleet, sweep).filter(it -> it.counted())).hasSizeLessThanOrEqualTo(4);

        // Paused first, since a cancel would kill units and cost the next test a reset.
        fleet.api().steer(sweep, "pause");
        Files.createFile(folder.resolve("later"));
        fleet.awaitJob(sweep, "its units' end", it -> it.message().equals("paused"));
    }

    private static Stream<AttemptView> units(Fleet fleet, String job) throws IOException {
        return fleet.api().attempts(job).stream().filter(it -> it.unit() != null);
    }

    private static Stream<AttemptView> points(Fleet fleet, String sweep) throws IOException {
        return units(fleet, sweep).filter(it -> it.unit().startsWith("math:"));
    }
}
