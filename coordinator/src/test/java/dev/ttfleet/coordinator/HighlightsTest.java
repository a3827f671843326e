package dev.ttfleet.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.Highlights;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HighlightsTest {
    private static Highlights in(String kind, String json) {
        return Kinds.all().find(kind).orElseThrow().highlights(Json.read(json.replace('\'', '"'), JsonNode.class));
    }

    @Test
    void aSweepsAreItsFirstFindings() {
        String findings = IntStream.range(0, 100)
                .mapToObj(n -> "{'point': 'p:" + n / 2 + "'}")
                .collect(Collectors.joining(","));
        assertThat(in("sweep", "{'points': [{'id': 'q:1'}], 'findings': [" + findings + "]}")
                        .points())
                .hasSize(20)
                .startsWith("p:0", "p:1");
    }

    @Test
    void aBisectsAreItsLatestProbesThatWereNotGood() {
        assertThat(in("bisect", """
                {'probes': [{'verdict': 'bad', 'attempt': '3-abcd.1'}, {'verdict': 'good', 'attempt': '3-abcd.2'},
                            {'verdict': 'untestable', 'attempt': ''}, {'verdict': 'bad', 'attempt': '3-abcd.14'}]}
                """)).isEqualTo(new Highlights(List.of(), List.of(14L, 1L)));
    }

    @Test
    void aMatrixsAreTheFirstFailedRunOfEachCell() {
        assertThat(in("matrix", """
                {'cells': [{'results': [{'verdict': 'pass', 'attempt': '1.1'}]},
                           {'results': [{'verdict': 'skip', 'attempt': '1.2'}, {'verdict': 'hang', 'attempt': '1.3'},
                                        {'verdict': 'mismatch', 'attempt': '1.4'}]}]}
                """).attempts()).containsExactly(3L);
    }
}
