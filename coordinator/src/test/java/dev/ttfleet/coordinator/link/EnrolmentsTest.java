package dev.ttfleet.coordinator.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.coordinator.access.Caller;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EnrolmentsTest {
    private static final Caller RACK_A = new Caller("rack-a", Role.AGENT, "aa");
    private static final Caller RACK_B = new Caller("rack-b", Role.AGENT, "bb");

    private final Set<Caller> valid = new HashSet<>(List.of(RACK_A, RACK_B));
    private Instant now = Instant.EPOCH;
    private final Enrolments passes = new Enrolments(valid::contains, () -> now);

    @Test
    void aPassSpeaksForItsHostUntilItsTokenIsRevoked() {
        String pass = passes.issue(RACK_A, "host one");
        assertThat(passes.hostOf(pass)).isEqualTo("host one");
        valid.remove(RACK_A);
        assertThatThrownBy(() -> passes.hostOf(pass)).hasMessageStartingWith("the token rack-a has been revoked");
    }

    @Test
    void aMissingAlteredOrOlderPassIsNoGood() {
        String altered = passes.issue(RACK_A, "host").replace("rack-a aa", "rack-b bb");
        String older = new Enrolments(valid::contains, () -> now).issue(RACK_A, "host");
        for (String pass : Arrays.asList(null, "", altered, older)) {
            assertThatThrownBy(() -> passes.hostOf(pass)).hasMessageContaining("has not enrolled");
        }
    }

    @Test
    void aWorkingHostsNameIsClosedToOtherTokens() {
        String early = passes.issue(RACK_B, "host");
        passes.hostOf(passes.issue(RACK_A, "host"));
        assertThatThrownBy(() -> passes.issue(RACK_B, "host")).hasMessageContaining("at work under another token");
        assertThatThrownBy(() -> passes.hostOf(early)).hasMessageContaining("at work under another token");
        now = now.plus(Enrolments.CLAIM);
        assertThat(passes.hostOf(early)).isEqualTo("host");
    }
}
