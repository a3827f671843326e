package dev.ttfleet.agent.host;

import static dev.ttfleet.agent.host.HostRig.unit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.ResetGroups;
import dev.ttfleet.common.link.Assignment;
import dev.ttfleet.common.link.FileRead;
import dev.ttfleet.common.link.Stop;
import dev.ttfleet.common.link.SyncReply;
import dev.ttfleet.common.link.SyncRequest;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HostStateTest {
    private final HostRig rig = new HostRig(HostRig.resets(ResetGroups.BOARD, false, null), "a", "b");

    @Test
    void heldUnitStartsWithoutWaitingForTheDiskOrTheCoordinator() {
        rig.start(unit("1", "a"), unit("2", "a"));
        assertThat(rig.started).containsExactly("1");
        assertThat(rig.kept).containsExactly(HostRig.TREE.key());
        rig.slowDisk = true;
        rig.complete("1");
        assertThat(rig.started).containsExactly("1", "2");
    }

    @Test
    void cpuSeatRunsOneUnitAtATimeAndResetsNothing() {
        rig.start(unit("1", "h/cpu0"), unit("2", "h/cpu0"));
        assertThat(rig.started).containsExactly("1");
        rig.end("1", Outcome.COMPLETED, true, true, Map.of());
        assertThat(rig.started).containsExactly("1", "2");
        assertThat(rig.recoveries).isEmpty();
        assertThat(rig.host.request().status().cpus()).isPositive();
    }

    @Test
    void hangOnSeveralBoardsResetsThemAll() {
        rig.start(unit("1", "a", "b"));
        rig.end("1", Outcome.COMPLETED, true, true, Map.of());
        assertThat(rig.recoveries.stream()
                        .flatMap(it -> it.members().stream())
                        .map(it -> it.card().id()))
                .containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void firstUnitWaitsUntilTheDiskSaysThatItsBoardIsInUse() {
        rig.slowDisk = true;
        rig.start(unit("1", "a"));
        rig.pass(Duration.ofSeconds(5));
        assertThat(rig.started).isEmpty();
        rig.slowDisk = false;
        rig.settle();
        assertThat(rig.started).containsExactly("1");
    }

    @Test
    void resultIsOfferedOnceItIsOnDiskAndUntilItIsForgotten() {
        rig.start(unit("1", "a"));
        rig.slowDisk = true;
        rig.complete("1");
        assertThat(rig.results()).isEmpty();
        assertThat(rig.host.request().queued()).containsExactly("1");
        int news = rig.news;
        rig.slowDisk = false;
        rig.settle();
        assertThat(rig.news).isGreaterThan(news);
        rig.restart();
        assertThat(rig.results()).containsExactly("1:COMPLETED");
        rig.accept(rig.reply(List.of(), List.of(), List.of("1"), List.of(), List.of()));
        rig.restart();
        assertThat(rig.results()).isEmpty();
    }

    @Test
    void resultsThatComeTogetherShareASyncAndALongOutboxIsSentInParts() {
        rig.start(IntStream.range(0, 1000).mapToObj(i -> unit("u" + i, "a")).toArray(Assignment[]::new));
        int syncs = rig.syncs;
        rig.slowDisk = true;
        IntStream.range(0, 1000).forEach(i -> rig.complete("u" + i));
        rig.slowDisk = false;
        rig.settle();
        assertThat(rig.syncs - syncs).isEqualTo(2);
        SyncRequest request = rig.host.request();
        assertThat(request.results().get(0).attempt()).isEqualTo("u0");
        assertThat(request.queued())
                .isNotEmpty()
                .hasSize(1000 - request.results().size());
    }

    @Test
    void journalDoesNotGrowWithTheNumberOfUnits() {
        for (int i = 0; i < 6000; i++) {
            rig.accept(rig.reply(List.of(unit("u" + i, "a")), List.of(), List.of("u" + (i - 1)), List.of(), List.of()));
            rig.complete("u" + i);
        }
        assertThat(rig.file).hasSizeLessThan(9000);
        rig.restart();
        assertThat(rig.results()).containsExactly("u5999:COMPLETED");
    }

    @Test
    void repeatedAndLateRepliesStartNothingTwice() {
        SyncReply first = rig.reply(List.of(unit("1", "a")), List.of(), List.of(), List.of(), List.of());
        rig.accept(first);
        rig.accept(first);
        rig.complete("1");
        rig.accept(first);
        rig.accept(rig.reply(List.of(), List.of(), List.of("1"), List.of(), List.of()));
        rig.accept(first);
        rig.restart();
        rig.accept(first);
        assertThat(rig.started).containsExactly("1");
    }

    @Test
    void buildsWaitForASlot() {
        rig.start(new Assignment.OfBuild("1", HostRig.TREE), new Assignment.OfBuild("2", HostRig.TREE), unit("3", "a"));
        assertThat(rig.started).containsExactly("1", "3");
        rig.host.built("1", Result.without(Outcome.BUILD_FAILED, "why", rig.now), rig.now);
        assertThat(rig.started).containsExactly("1", "3", "2");
    }

    @Test
    void unitForSeveralBoardsIsNotOvertaken() {
        rig.start(unit("1", "a"), unit("both", "a", "b"), unit("3", "b"));
        assertThat(rig.started).containsExactly("1");
        rig.complete("1");
        rig.complete("both");
        assertThat(rig.started).containsExactly("1", "both", "3");
    }

    @Test
    void stopHandsBackWhatWaitsAndHaltsWhatRunsOnceForEachUrgency() {
        rig.start(unit("1", "a"), unit("2", "a"), unit("3", "b"));
        rig.stop("1", Stop.Urgency.IF_WAITING);
        rig.stop("2", Stop.Urgency.IF_WAITING);
        assertThat(rig.results()).containsExactly("2:RETURNED");
        rig.stop("1", Stop.Urgency.SOON);
        rig.stop("1", Stop.Urgency.SOON);
        rig.stop("3", Stop.Urgency.NOW);
        assertThat(rig.halts).containsExactly("1:soon", "3:kill");
        rig.stop("1", Stop.Urgency.NOW);
        assertThat(rig.halts).containsExactly("1:soon", "3:kill", "1:kill");
    }

    @Test
    void restartLosesWhatRanHandsBackWhatWaitedAndResetsOnlyTheBoardThatWasInUse() {
        rig.start(unit("0", "b"), unit("1", "a"), unit("2", "a"));
        rig.complete("0");
        rig.pass(Duration.ofSeconds(1));
        rig.restart();
        assertThat(rig.results()).containsExactly("0:COMPLETED", "1:LOST", "2:RETURNED");
        assertThat(rig.succeed().members()).extracting(it -> it.card().id()).containsExactly("a");
    }

    @Test
    void fullDiskStopsWorkWithAReasonAndLosesNoResult() {
        rig.start(unit("1", "a"), unit("2", "b"), unit("3", "b"));
        rig.fullDisk = true;
        rig.complete("1");
        assertThat(rig.host.request().status().unavailable()).contains("no space left");
        assertThat(rig.results()).containsExactly("1:COMPLETED", "3:RETURNED");
        rig.fullDisk = false;
        rig.pass(Duration.ofSeconds(2));
        assertThat(rig.host.request().status().unavailable()).isNull();
        rig.restart();
        assertThat(rig.results()).containsExactly("1:COMPLETED", "3:RETURNED", "2:LOST");
    }

    @Test
    void unitForAnUnknownBoardOrAnUnavailableHostIsHandedBack() {
        rig.start(unit("1", "z"));
        rig.unavailable = "the disk is full";
        rig.start(unit("2", "a"));
        assertThat(rig.results()).containsExactly("1:RETURNED", "2:RETURNED");
    }

    @Test
    void idleHostIsDrainedAtOnce() {
        rig.host.drain(Duration.ofMinutes(1), rig.now);
        assertThat(rig.host.drained()).isTrue();
    }

    @Test
    void drainFinishesWhatRunsWithinItsLimitAndLeavesAKilledBoardForTheNextStart() {
        rig.start(unit("1", "a"), unit("2", "a"), unit("3", "b"));
        rig.host.drain(Duration.ofMinutes(1), rig.now);
        rig.complete("1");
        assertThat(rig.results()).containsExactly("2:RETURNED", "1:COMPLETED");
        assertThat(rig.halts).isEmpty();
        rig.pass(Duration.ofMinutes(1));
        assertThat(rig.halts).containsExactly("3:kill");
        assertThat(rig.host.drained()).isFalse();
        rig.end("3", Outcome.RETURNED, true, false, Map.of());
        rig.pass(Duration.ofSeconds(1));
        assertThat(rig.host.drained()).isTrue();
        assertThat(rig.recoveries).isEmpty();
        rig.restart();
        assertThat(rig.succeed().members()).extracting(it -> it.card().id()).containsExactly("b");
    }

    @Test
    void fileIsReadOnceAndItsAnswerIsRepeatedWhileItIsAskedFor() {
        var read = new FileRead("r", "/tree", "file");
        var answer = new FileRead.Answer("r", "", null);
        rig.accept(rig.reply(List.of(), List.of(), List.of(), List.of(), List.of(read)));
        rig.host.answered(answer);
        rig.accept(rig.reply(List.of(), List.of(), List.of(), List.of(), List.of(read)));
        assertThat(rig.reads).containsExactly(read);
        assertThat(rig.host.request().answers()).containsExactly(answer);
        rig.start();
        assertThat(rig.host.request().answers()).isEmpty();
    }

    @Test
    void aTreeThatOpensAllCardsHasTheHostAloneOrIsRefusedWithTheReason() {
        rig.opensAllCards = true;
        rig.start(unit("1", "a"), unit("2", "b"));
        assertThat(rig.started).containsExactly("1");
        rig.complete("1");
        assertThat(rig.started).containsExactly("1", "2");
        rig.end("2", Outcome.COMPLETED, true, true, Map.of());
        assertThat(rig.recoveries).as("it may have hung on either").hasSize(2);

        var shared = new HostRig(AgentConfig.Resets.DEFAULT, "a", "b");
        shared.opensAllCards = true;
        shared.see("b", true, null, Set.of(7L), null);
        shared.start(unit("3", "a"));
        assertThat(shared.host.request().results().get(0).result().reason())
                .contains("needs the whole host", "board b");
    }
}
