package dev.ttfleet.agent.board;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.agent.board.discovery.OwnChips;
import dev.ttfleet.agent.board.discovery.Sysfs;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.config.Allocation;
import dev.ttfleet.agent.config.ResetGroups;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OwnChipsTest {
    private static final String FIRST = "0000:01:00.0";
    private static final String SECOND = "0000:02:00.0";

    @TempDir
    Path root;

    private FakeDriver driver;

    @BeforeEach
    void open() throws IOException {
        driver = new FakeDriver(root);
        driver.chip(FIRST, 4, "n150", "0100018511fa00a1");
        driver.chip(SECOND, 7, "n150", "0100018511fa00a2");
    }

    @AfterEach
    void close() {
        driver.close();
    }

    private OwnChips given(String... boards) {
        return OwnChips.of(new Allocation(true, null, List.of(boards), null, null, false), root, "h");
    }

    @ParameterizedTest
    @ValueSource(strings = {"7", SECOND, "02:00.0", "0100018511FA00A2"})
    void aBoardHasSeveralNames(String name) {
        OwnChips own = given(name);
        assertThat(new Sysfs(root, own).nodes()).containsOnlyKeys(SECOND);
        assertThat(own.othersCanBeOpened()).isTrue();
    }

    @Test
    void containerGivesTheNodesThatItShows() throws IOException {
        Files.delete(root.resolve("dev/tenstorrent/4"));
        assertThat(given().own()).containsExactly(SECOND);
        assertThat(given().othersCanBeOpened()).isFalse();
        assertThatThrownBy(() -> given("4")).hasMessageContaining("not one that this process may open");
        assertThatThrownBy(() -> given("5")).hasMessageContaining("is not on this host");
    }

    @Test
    void resetGroupMustNotReachOutside() {
        Card card = driver.survey(driver.agent("h", AgentConfig.Resets.DEFAULT))
                .get(0)
                .card();
        AgentConfig.Resets base = AgentConfig.Resets.DEFAULT;
        var eachBoard = new AgentConfig.Resets(
                ResetGroups.BOARD, null, false, base.timeout(), null, null, base.checkTimeout(), base.recheck());
        assertThat(given(FIRST).resetObstacle(card, eachBoard)).isEmpty();
        assertThat(given(FIRST).resetObstacle(card, base)).get().asString().contains(SECOND);
        assertThat(given(FIRST, SECOND).resetObstacle(card, base)).isEmpty();
    }

    @Test
    void numberInTheVariableIsTakenOnlyWhereItHasOneMeaning() throws IOException {
        var first = new Allocation(true, null, List.of("0"), null, null, true);
        assertThat(OwnChips.of(first, root, "h").own()).containsExactly(FIRST);
        driver.chip("0000:03:00.0", 0, "n150", "0100018511fa00a3");
        assertThatThrownBy(() -> OwnChips.of(first, root, "h")).hasMessageContaining("say which with --boards");
    }
}
