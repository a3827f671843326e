package dev.ttfleet.common.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.json.Json;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkTest {
    private static final Source SOURCE = Source.of(new Checkout("repo", "mirror", "abc"));

    private static String key(String command, Duration timeout, Map<String, String> env) {
        return new Tree(SOURCE, Fixtures.build(command, null, timeout, env)).key();
    }

    @Test
    void aTreesKeyCoversAllThatChangesTheBuildAndNotItsTimeLimit() {
        String key = key("make", Duration.ofMinutes(1), Map.of());
        assertThat(key("make", Duration.ofMinutes(2), Map.of())).isEqualTo(key);
        assertThat(key("make -j", Duration.ofMinutes(1), Map.of())).isNotEqualTo(key);
        assertThat(key("make", Duration.ofMinutes(1), Map.of("CC", "clang"))).isNotEqualTo(key);
    }

    @Test
    void splicesCountBytes() {
        var edit = new Edit("f", "", List.of(new Edit.Splice(3, 1, "37"), new Edit.Splice(5, 0, "!")));
        assertThat(edit.applyTo("é=0;".getBytes(StandardCharsets.UTF_8)))
                .asString(StandardCharsets.UTF_8)
                .isEqualTo("é=37;!");
    }

    @Test
    void jsonFromAnotherReleaseMayLackListsAndHaveMoreFields() {
        Compiled compiled = Json.read("{\"cache_line\": \"1/2\", \"later\": 1}", Compiled.class);
        assertThat(compiled).isEqualTo(new Compiled("1/2", List.of(), List.of(), List.of()));
        assertThat(Json.text(Outcome.BUILD_FAILED)).isEqualTo("\"build-failed\"");
    }

    @Test
    void aBoardsKindFollowsFromItsStoredJsonAndIsNotWritten() {
        String card = """
    {"id":"01/a","serial":"01","host":"h","type":"n150","arch":"wormhole","simulated":false}""";
        String cpu = """
    {"id":"h/cpu3","serial":"h/cpu3","host":"h","type":"cpu","arch":"none","simulated":false}""";
        List<Board> boards =
                List.of(Json.read(card, Board.class), Json.read(cpu, Board.class), Board.ttsim("h", 0, "wormhole"));

        assertThat(boards).extracting(Board::kind).containsExactly(Board.Kind.CARD, Board.Kind.CPU, Board.Kind.TTSIM);
        assertThat(boards).allMatch(it -> Board.Kind.of(it.id()) == it.kind());
        assertThat(boards).extracting(Json::text).startsWith(card, cpu);
    }
}
