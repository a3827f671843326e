package dev.ttfleet.common.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.work.Tree;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The literals are in the form that the first release stored. */
class AssignmentTest {
    private static final String TREE = """
    {"source":{"checkout":{"repo":"r","mirror":"m","commit":"c"},"beside":{}},
     "build":{"command":"make","timeout":"PT1H","env":{}}}""";
    private static final String BUILD = """
    {"attempt":"7.1","tree":%s,"boards":[]}""".formatted(TREE);
    private static final String UNIT = """
    {"attempt":"7.2","tree":%s,
     "unit":{"key":"u0","tree":%s,"edits":[],
       "trial":{"command":"true","dir":".","env":{},"runs":1,"warmup":0,"timeout":"PT1M","dispatch":"slow",
         "repeat":"new-process","visible_devices":"auto","workspace":"view","patterns":[],
         "capture":{"metrics":{},"binaries":false,"kernels":false,
           "products":{"outputs":[],"junit":[],"artefacts":[],"tests":false,"cpu":"any"}}},
       "needs":{"boards":[],"exclusive":[],"quiet":false}},
     "boards":["a0"],"suspect":"test"}""".formatted(TREE, TREE);

    @Test
    void aStoredBuildIsReadAndWrittenAsBefore() throws IOException {
        Assignment read = Json.read(BUILD, Assignment.class);

        assertThat(read).isEqualTo(new Assignment.OfBuild("7.1", Json.read(TREE, Tree.class)));
        assertThat(Json.mapper().readTree(Json.text(read)))
                .isEqualTo(Json.mapper().readTree(BUILD));
    }

    @Test
    void aStoredUnitIsReadAndKeepsItsFields() throws IOException {
        var read = (Assignment.OfUnit) Json.read(UNIT, Assignment.class);

        assertThat(read.unit().key()).isEqualTo("u0");
        assertThat(read.tree()).isEqualTo(Json.read(TREE, Tree.class));
        assertThat(read).isEqualTo(new Assignment.OfUnit("7.2", read.unit(), List.of("a0"), Assignment.Suspect.TEST));
        assertThat(Json.mapper().readTree(Json.text(read)).fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder("attempt", "tree", "unit", "boards", "suspect");
        assertThat(Json.read(Json.text(read), Assignment.class)).isEqualTo(read);
    }
}
