package dev.ttfleet.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import dev.ttfleet.cli.contract.Contract.Place;
import dev.ttfleet.common.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The schemas of replies against the records that they are written from, which shows the rare fields too. */
class SchemasTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fleet  | Job       | common.api.JobStatus
            fleet  | DryRun    | common.api.DryRun
            fleet  | Attempt   | common.api.AttemptView
            fleet  | Artefact  | common.api.Artefact
            fleet  | Board     | common.api.BoardView
            fleet  | Patch     | common.api.PatchView
            fleet  | Token     | common.api.TokenView
            fleet  | Lack      | common.api.Upload$Lack
            fleet  | Enrolment | common.link.Enrolment
            fleet  | Admission | common.link.Admission
            fleet  | Submodule | common.link.Submodule
            fleet  | Bearings  | common.link.PortTargets
            fleet  | DialBack  | common.link.DialBack
            fleet  | DialBackAnswer | common.link.DialBack$Answer
            sweep  | Rate      | coordinator.sweep.model.Rate
            sweep  | Tally     | coordinator.sweep.model.Tally
            matrix | Report    | coordinator.matrix.MatrixJson$Fields
            bisect | Report    | coordinator.bisect.report.BisectJson
            """)
    void aSchemaHasTheFieldsAndWordsOfItsRecord(String file, String name, String record)
            throws ClassNotFoundException, IOException {
        var written = new TreeSet<String>();
        gather(Json.mapper().constructType(Class.forName("dev.ttfleet." + record)), "", written);
        var described = new TreeSet<String>();
        gather(new Place("schemas/" + file + ".yaml", "/$defs/" + name), "", described);
        // Paging adds the one, and a record holds the other as plain text.
        described.removeIf(it -> it.startsWith(".page")
                || ((it.contains(".outcome=") || it.startsWith(".find="))
                        && !it.startsWith(".tests.outcome=")
                        && name.equals("Report")));

        assertThat(described).as("%s of schemas/%s.yaml", name, file).containsExactlyInAnyOrderElementsOf(written);
    }

    private static void gather(JavaType type, String path, Set<String> into) throws IOException {
        if (type.isContainerType()) {
            gather(type.getContentType(), path, into);
        } else if (type.isEnumType()) {
            Stream.of(type.getRawClass().getEnumConstants())
                    .forEach(it -> into.add(path + "=" + Json.word((Enum<?>) it)));
        } else if (type.isRecordType()) {
            SerializerProvider provider = Json.mapper().getSerializerProviderInstance();
            for (var fields = provider.findValueSerializer(type).properties(); fields.hasNext(); ) {
                var field = (BeanPropertyWriter) fields.next();
                if (!field.isUnwrapping()) {
                    into.add(path + "." + field.getName());
                }
                gather(field.getType(), field.isUnwrapping() ? path : path + "." + field.getName(), into);
            }
        }
    }

    private static void gather(Place schema, String path, Set<String> into) {
        schema.words().forEach(word -> into.add(path + "=" + word));
        Stream.of("items", "additionalProperties")
                .flatMap(it -> schema.under(it).stream())
                .forEach(it -> gather(it, path, into));
        schema.properties().forEach((name, field) -> {
            into.add(path + "." + name);
            gather(field, path + "." + name, into);
        });
    }

    /** A sweep's report is streamed, so there is no record to hold it against. */
    @Test
    void everyFieldOfASweepsReportsIsNamedInItsCode() throws IOException {
        var code = new StringBuilder(Files.readString(
                Path.of("../coordinator/src/main/java/dev/ttfleet/coordinator/job/ReportHeader.java")));
        try (Stream<Path> files = Files.walk(Path.of("../coordinator/src/main/java/dev/ttfleet/coordinator/sweep"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                code.append(Files.readString(file));
            }
        }
        Set<String> words = Pattern.compile("\"(\\w+)\"|[\\w>] ([a-z]\\w*)[,)]")
                .matcher(code)
                .results()
                .map(it -> it.group(1) != null
                        ? it.group(1)
                        : it.group(2).replaceAll("([A-Z])", "_$1").toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());

        assertThat(new Place("schemas/sweep.yaml", "")
                        .node().findValues("properties").stream()
                                .flatMap(JsonNode::propertyStream)
                                .map(Map.Entry::getKey)
                                .filter(it -> !words.contains(it)))
                .isEmpty();
    }

    @Test
    void everySchemaIsValidAndEveryReferenceLeadsSomewhere() {
        for (String file : Contract.FILES) {
            JsonNode document = new Place(file, "").node();
            for (JsonNode schema : document.has("$schema") ? List.of(document) : document.findValues("schema")) {
                assertThat(Contract.dialectFaults(
                                schema.path("$schema").asText("https://json-schema.org/draft/2020-12/schema"), schema))
                        .as(file)
                        .isEmpty();
            }
            assertResolves(new Place(file, ""));
        }
    }

    private static void assertResolves(Place place) {
        assertThat(place.followed().node().isMissingNode())
                .as("%s leads nowhere", place)
                .isFalse();
        place.node().fieldNames().forEachRemaining(name -> assertResolves(place.at(name)));
        IntStream.range(0, place.node().isArray() ? place.node().size() : 0)
                .forEach(it -> assertResolves(place.at(it)));
    }

    @Test
    void anUndocumentedFieldIsAFaultAtAnyDepth() {
        JsonNode point = Contract.yaml("$ref: schemas/sweep.yaml#/$defs/Point");
        String valid =
                "id: a, actor: a, position: p, count: 1, status: done, runs: 1, mismatches: 0, nans: 0, hangs: 0, board: b";

        assertThat(Contract.faults(point, Contract.yaml("{" + valid + ", core: {x: 1, y: 0}}")))
                .isEmpty();
        assertThat(Contract.faults(point, Contract.yaml("{" + valid + ", colour: red}")))
                .anyMatch(it -> it.contains("colour"));
        assertThat(Contract.faults(point, Contract.yaml("{" + valid + ", core: {x: 1, zed: 0}}")))
                .anyMatch(it -> it.contains("zed"));
    }
}
