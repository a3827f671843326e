package dev.ttfleet.coordinator.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.work.Edit;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.sweep.inject.Injection;
import dev.ttfleet.coordinator.sweep.model.Counts;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import dev.ttfleet.coordinator.sweep.model.SweepPlan;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SectionTest {
    private static String edited(Jobs jobs, String keys, String path, NamedDelay... delays) {
        Edit edit =
                Injection.edits(
                                jobs.plan("hooks: manual, " + keys)
                                        .versions()
                                        .get(0)
                                        .hooks(),
                                List.of(delays))
                        .stream()
                        .filter(it -> it.path().equals(path))
                        .findFirst()
                        .orElseThrow();
        return new String(edit.applyTo(jobs.files.get(path).getBytes(StandardCharsets.UTF_8)), StandardCharsets.UTF_8);
    }

    @Test
    void definesAreRewrittenWhateverTheirSpacing() {
        var jobs = new Jobs();
        String text = "\ufeff" + """
        #define NOP_COUNT\t%s /* café */
        /*
        #define NOP_COUNT 9
        */
        // #define NOP_POS 9
        auto s = "/*";
         #  define   NOP_THREAD %s// math
        #define NOP_POS_MAX 9
        #define NOP_POS%s
        """.replace("\n", "\r\n");
        jobs.files.put("compute.cpp", text.formatted("(3 + \\\r\n 4)", "2u", ""));
        assertThat(edited(
                        jobs,
                        Jobs.MATH,
                        "compute.cpp",
                        NamedDelay.at("math", "after_wait").times(37)))
                .isEqualTo(text.formatted("37", "1", " 1"));
    }

    @Test
    void everyOtherActorsCountIsZeroWhateverTheFileHeld() {
        var jobs = new Jobs();
        jobs.files.put("reader.cpp", "#define R_NOP_COUNT 12\n#define R_NOP_POS 3\n#define W_NOP_COUNT 5\n");
        String zeroed = "#define R_NOP_COUNT 0\n#define R_NOP_POS 0\n#define W_NOP_COUNT 0\n";
        assertThat(edited(jobs, Jobs.MATH_AND_READER, "reader.cpp")).isEqualTo(zeroed);
        assertThat(edited(
                        jobs,
                        Jobs.MATH_AND_READER,
                        "reader.cpp",
                        NamedDelay.at("math", "start").times(4)))
                .isEqualTo(zeroed);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {"0-3|1-3", "0..3|1-3", "'1-8,16, 32'|1-8, 16, 32", "[5, 0, 1-2, 2]|1-2, 5", "7|7"})
    void countsAreReadAsTyped(String typed, String read) {
        assertThat(Counts.write(
                        Jobs.manual("counts: " + typed + ", " + Jobs.MATH).counts()))
                .isEqualTo(read);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "counts: 9-2|backwards",
                "counts: 0-2000000000|largest count",
                "counts: 0|nothing to sweep",
                "counts: -3|no count or range",
                "countz: 1|did you mean counts",
                "max_hangs: 0|max_hangs",
                "escalate: cores|needs hooks: auto",
                "escalate: pairs|two actors",
                "fillers: sfpnop|only to hooks: auto",
                "refs: [a]|two different refs"
            })
    void badKeysAreRefusedByName(String keys, String cause) {
        assertThatThrownBy(() -> Jobs.manual(keys + ", " + Jobs.MATH))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("job.yaml:1: ")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "maths: {file: compute.cpp}|did you mean math",
                "math: {file: absent.cpp}|absent.cpp",
                "math: {file: reader.cpp}|NOP_COUNT, NOP_THREAD, NOP_POS",
                "math: {file: compute.cpp}|positions",
                "math: {file: compute.cpp, positions: [a, a]}|earlier position",
                "math: {file: compute.cpp}, MATH: {file: compute.cpp}|same actor"
            })
    void badActorsAreRefusedByName(String actors, String cause) {
        assertThatThrownBy(() -> Jobs.manual("actors: {" + actors + "}"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void actorsTakeTheOrderOfTheirRoles() {
        SweepPlan plan = Jobs.manual(
                "actors: {Mcast Sender: {role: reader, file: reader.cpp, positions: after wait}, PACK: {file: compute.cpp, positions: [start]}}");
        assertThat(plan.versions().get(0).hooks().delays())
                .extracting(NamedDelay::name)
                .containsExactly("pack:start", "mcast_sender:after_wait");
        assertThat(new SweepKind().describe("x", plan).size()).isEqualTo(200);
    }
}
