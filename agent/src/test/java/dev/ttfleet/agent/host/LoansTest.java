package dev.ttfleet.agent.host;

import static dev.ttfleet.agent.host.HostRig.unit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.agent.board.state.BoardRecord;
import dev.ttfleet.agent.board.state.Survey;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.common.link.BoardReading;
import dev.ttfleet.common.link.BoardStatus.Health;
import dev.ttfleet.common.link.Reservation;
import dev.ttfleet.common.work.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Boards that are reserved for people, and the figures that a host reports. */
class LoansTest {
    private static final Duration MOMENT = Duration.ofSeconds(1);

    private final HostRig rig = new HostRig(AgentConfig.Resets.DEFAULT, "a", "b");

    private void reserve(String id, String user) {
        rig.reservations = List.of(new Reservation(id, "a", user, Instant.MAX));
        rig.start();
    }

    private void release() {
        rig.reservations = List.of();
        rig.start();
    }

    private BoardReading reading() {
        return rig.host.request().readings().get(0);
    }

    @Test
    void aBoardIsLentOnceItsUnitEndsAndComesBackWithoutAResetIfNobodyOpenedIt() {
        rig.start(unit("1", "a"), unit("2", "a"));
        reserve("r", "ada");
        assertThat(rig.results()).containsExactly("2:RETURNED");
        assertThat(reading().lentUnder()).isNull();
        rig.complete("1");
        assertThat(reading().lentUnder()).isEqualTo("r");
        release();
        assertThat(rig.health("a")).isEqualTo(Health.READY);
        assertThat(rig.recoveries).isEmpty();
    }

    @Test
    void aBoardThatItsLastUnitHungIsResetBeforeItIsLent() {
        rig.start(unit("1", "a"));
        reserve("r", "ada");
        rig.end("1", Outcome.COMPLETED, true, true, Map.of());
        rig.succeed();
        assertThat(reading().lentUnder())
                .as("before its node number is known again")
                .isNull();
        rig.pass(MOMENT);
        assertThat(reading().lentUnder()).isEqualTo("r");
    }

    @Test
    void aLoanDefersItsGroupsResetEvenAcrossARestart() {
        reserve("r", "ada");
        rig.hang("1", "b");
        rig.restart();
        rig.pass(Duration.ofHours(1));
        assertThat(rig.recoveries).isEmpty();
        assertThat(rig.status("b").reason()).endsWith("its reset waits for board a: reserved by ada");
        release();
        assertThat(rig.recoveries).hasSize(1);
    }

    @Test
    void aBoardThatWasOpenedIsResetForItsNextUserButNeverUnderAProcess() {
        reserve("r", "ada");
        rig.see("a", true, null, Set.of(7L), null);
        assertThat(rig.health("a")).isEqualTo(Health.RESERVED);
        reserve("s", "bob");
        assertThat(rig.status("a").reason()).contains("used by hand while reserved by ada", "pid 7");
        assertThat(rig.health("b")).isEqualTo(Health.READY);
        assertThat(reading().lentUnder()).isNull();
        rig.see("a", true, null, Set.of(), null);
        rig.succeed();
        rig.pass(MOMENT);
        assertThat(reading().lentUnder()).isEqualTo("s");
    }

    @Test
    void onlyAnOrderForTheLentBoardItselfResetsIt() {
        reserve("r", "ada");
        rig.see("a", true, "no heartbeat", Set.of(), null);
        rig.order("b");
        assertThat(rig.recoveries).isEmpty();
        rig.see("a", true, null, Set.of(), null);
        rig.order("a");
        rig.succeed();
        assertThat(reading().lentUnder()).isEqualTo("r");
    }

    @Test
    void hangsAndResetsAreCountedForGoodAndTimeIsBookedAsItPasses() {
        rig.start(unit("1", "a"));
        rig.pass(Duration.ofSeconds(7));
        assertThat(reading().busy()).hasSeconds(7);
        rig.end("1", Outcome.COMPLETED, true, true, Map.of());
        rig.pass(Duration.ofSeconds(3));
        rig.fail("a", BoardRecord.Cause.WEDGED);
        rig.pass(Duration.ofSeconds(10));
        rig.succeed();
        assertThat(reading().resetting()).hasSeconds(3);
        rig.restart();
        assertThat(reading().wear()).isEqualTo(new BoardReading.Wear(1, 2, 1));
    }

    @Test
    void readingsAreNoNews() {
        int news = rig.news;
        int written = rig.file.size();
        rig.host.sighted(
                new Survey(
                        rig.now.plus(MOMENT),
                        List.copyOf(rig.boards.values()),
                        Map.of("a", new Survey.Vitals(61.5, 800, List.of(0))),
                        Map.of()),
                rig.now.plus(MOMENT));
        rig.settle();
        assertThat(reading().temperature()).isEqualTo(61.5);
        assertThat(rig.news).isEqualTo(news);
        assertThat(rig.file).hasSize(written);
    }
}
