package dev.ttfleet.coordinator.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.http.Token;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.ConflictException;
import dev.ttfleet.coordinator.job.NotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokensTest {
    private static final String PIN = "ab".repeat(32);

    @TempDir
    Path data;

    private String file(String name) throws IOException {
        return Files.readString(data.resolve(name + ".token"));
    }

    @Test
    void theFirstStartWritesTwoPrivateTokensThatLast() throws IOException {
        Tokens.open(data, PIN).close();
        String admin = file("admin");
        try (Tokens tokens = Tokens.open(data, PIN)) {
            assertThat(tokens.check(admin).map(Caller::role)).contains(Role.ADMIN);
            assertThat(tokens.check(file("agent")).map(Caller::role)).contains(Role.AGENT);
            assertThat(tokens.check("")).isEmpty();
            assertThat(tokens.check(PIN)).isEmpty();
        }
        assertThat(admin).endsWith("." + PIN + "\n");
        for (String name : List.of("admin.token", "agent.token")) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data.resolve(name))))
                    .isEqualTo("rw-------");
        }
    }

    @Test
    void aFileWhoseHashWasNeverStoredIsAdopted() throws IOException {
        String written = Token.random(PIN).text() + "\n";
        Files.writeString(data.resolve("admin.token"), written);
        try (Tokens tokens = Tokens.open(data, PIN)) {
            assertThat(tokens.check(written).map(Caller::name)).contains("admin");
        }
    }

    @Test
    void anEmptiedFileGetsANewTokenAndAMissingOneDoesNot() throws IOException {
        Tokens.open(data, PIN).close();
        String admin = file("admin");
        String agent = file("agent");
        Files.writeString(data.resolve("admin.token"), "");
        Files.delete(data.resolve("agent.token"));
        try (Tokens tokens = Tokens.open(data, PIN)) {
            assertThat(tokens.check(admin)).isEmpty();
            assertThat(tokens.check(file("admin"))).isPresent();
            assertThat(tokens.check(agent)).isPresent();
        }
    }

    @Test
    void theFilesLoseTheirPinWhenTheCoordinatorGetsACertificate() throws IOException {
        Tokens.open(data, PIN).close();
        String pinned = file("agent");
        Tokens.open(data, null).close();
        assertThat(file("agent").strip()).isEqualTo(Token.parse(pinned).secret());
    }

    @Test
    void aRevokedTokenStaysDeadAcrossRestartsAndReuseOfItsName() throws IOException {
        String first;
        try (Tokens tokens = Tokens.open(data, PIN)) {
            first = tokens.create("ci", Role.USER, null).token();
            Caller caller = tokens.check(first).orElseThrow();
            assertThatThrownBy(() -> tokens.create("ci", Role.VIEWER, null)).isInstanceOf(ConflictException.class);
            assertThat(tokens.revoke("ci")).isEqualTo(tokens.revoke("ci"));
            tokens.revoke("agent");
            assertThat(tokens.check(tokens.create("ci", Role.USER, null).token()))
                    .isPresent();
            assertThat(tokens.valid(caller)).isFalse();
        }
        try (Tokens tokens = Tokens.open(data, PIN)) {
            assertThat(tokens.check(first)).isEmpty();
            assertThat(tokens.check(file("agent"))).isEmpty();
        }
    }

    @Test
    void noSecretIsStoredOrListed() throws IOException {
        try (Tokens tokens = Tokens.open(data, PIN)) {
            String secret =
                    Token.parse(tokens.create("ci", Role.USER, null).token()).secret();
            assertThat(Json.text(tokens.list())).contains("\"ci\"").doesNotContain(secret);
            for (Path file : Folders.children(data)) {
                assertThat(Files.readString(file, StandardCharsets.ISO_8859_1).contains(secret))
                        .as(file.toString())
                        .isFalse();
            }
        }
    }

    @Test
    void refusesBadRequestsAndLockingEveryoneOut() throws IOException {
        try (Tokens tokens = Tokens.open(data, PIN)) {
            assertThatThrownBy(() -> tokens.create("a b", Role.USER, null)).hasMessageContaining("needs a name");
            assertThatThrownBy(() -> tokens.create("ci", null, null)).hasMessageContaining("needs a role");
            assertThatThrownBy(() -> tokens.revoke("nobody")).isInstanceOf(NotFoundException.class);
            assertThatThrownBy(() -> tokens.revoke("admin")).hasMessageContaining("last admin token");
        }
    }

    @Test
    void anAgentsRoleStandsApartFromPeoples() {
        assertThat(Arrays.stream(Role.values()).filter(Role.AGENT::covers)).containsExactly(Role.AGENT);
        assertThat(Arrays.stream(Role.values()).filter(Role.ADMIN::covers))
                .containsExactly(Role.ADMIN, Role.USER, Role.VIEWER);
        assertThat(Arrays.stream(Role.values()).filter(Role.USER::covers)).containsExactly(Role.USER, Role.VIEWER);
        assertThat(Arrays.stream(Role.values()).filter(Role.VIEWER::covers)).containsExactly(Role.VIEWER);
    }

    @Test
    void aTokenThatHasExpiredIsDeadAndFreesItsName() throws IOException {
        String lasting;
        String over;
        try (Tokens tokens = Tokens.open(data, PIN)) {
            lasting = tokens.create("night", Role.AGENT, Duration.ofHours(8)).token();
            over = tokens.create("past", Role.AGENT, Duration.ZERO).token();
        }
        try (Tokens tokens = Tokens.open(data, PIN)) {
            assertThat(tokens.check(lasting).flatMap(tokens::timeLeft).orElseThrow())
                    .isBetween(Duration.ofHours(7), Duration.ofHours(8));
            assertThat(tokens.check(over)).isEmpty();
            assertThat(tokens.check(tokens.create("past", Role.AGENT, null).token()))
                    .isPresent();
        }
    }
}
