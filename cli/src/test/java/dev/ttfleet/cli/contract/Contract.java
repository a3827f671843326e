package dev.ttfleet.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Resource;
import dev.ttfleet.coordinator.api.JobSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The OpenAPI description and its schemas, as a validator. The published schemas admit fields that they do not know, as
 * clients must; here those are faults. Every schema is given as text, so nothing is fetched.
 */
public final class Contract {
    public static final String OPENAPI = "openapi.yaml";
    static final String JOB = "schemas/job.json";
    public static final List<String> FILES = List.of(
            OPENAPI, JOB, "schemas/fleet.yaml", "schemas/sweep.yaml", "schemas/bisect.yaml", "schemas/matrix.yaml");

    private static final String BASE = "https://ttfleet.invalid/";
    private static final ObjectMapper YAML = new YAMLMapper();
    private static final Map<String, JsonNode> DOCUMENTS =
            FILES.stream().collect(Collectors.toMap(it -> it, it -> yaml(text(it))));
    private static final SchemaRegistry REGISTRY = registry();

    private Contract() {}

    public static String text(String file) {
        return new String(Resource.bytes(JobSchema.class, file), StandardCharsets.UTF_8);
    }

    static JsonNode yaml(String text) {
        try {
            return YAML.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A place in one of the files. */
    record Place(String file, String pointer) {
        JsonNode node() {
            return DOCUMENTS.get(file).at(pointer);
        }

        Place at(Object key) {
            return new Place(file, pointer + "/" + key.toString().replace("/", "~1"));
        }

        /** Where its {@code $ref} leads, if it has one. */
        Place followed() {
            if (!node().has("$ref")) {
                return this;
            }
            String[] ref = node().get("$ref").asText().split("#", -1);
            return new Place(
                    ref[0].isEmpty()
                            ? file
                            : Path.of(file).resolveSibling(ref[0]).toString(),
                    ref.length > 1 ? ref[1] : "");
        }

        /** It and the schemas that it refers to or is composed of. */
        List<Place> parts() {
            var parts = new ArrayList<>(List.of(this));
            if (node().has("$ref")) {
                parts.addAll(followed().parts());
            }
            for (String keyword : List.of("allOf", "anyOf")) {
                for (int i = 0; i < node().path(keyword).size(); i++) {
                    parts.addAll(at(keyword).at(i).parts());
                }
            }
            return parts;
        }

        Map<String, Place> properties() {
            var properties = new TreeMap<String, Place>();
            parts().forEach(part -> part.node()
                    .path("properties")
                    .fieldNames()
                    .forEachRemaining(name ->
                            properties.putIfAbsent(name, part.at("properties").at(name))));
            return properties;
        }

        /** The schemas under a keyword such as {@code items}, in any of its parts. */
        List<Place> under(String keyword) {
            return parts().stream()
                    .map(it -> it.at(keyword))
                    .filter(it -> it.node().isObject())
                    .toList();
        }

        Set<String> words() {
            return parts().stream()
                    .flatMap(it -> it.node().path("enum").valueStream())
                    .filter(JsonNode::isTextual)
                    .map(JsonNode::asText)
                    .collect(Collectors.toSet());
        }
    }

    /** Each as in "GET /api/v1/jobs/{job}". */
    public static Set<String> operations() {
        var operations = new TreeSet<String>();
        DOCUMENTS
                .get(OPENAPI)
                .path("paths")
                .forEachEntry((path, item) -> item.forEachEntry(
                        (method, operation) -> operations.add(method.toUpperCase(Locale.ROOT) + " " + path)));
        return operations;
    }

    private static Place operation(String operation) {
        String[] words = operation.split(" ", 2);
        return new Place(OPENAPI, "/paths").at(words[1]).at(words[0].toLowerCase(Locale.ROOT));
    }

    public static void assertRequest(String operation, JsonNode body) {
        assertThat(faults(
                        operation(operation)
                                .at("requestBody")
                                .at("content")
                                .at("application/json")
                                .at("schema")
                                .node(),
                        body))
                .as(operation)
                .isEmpty();
    }

    public static void assertReply(String operation, int status, String contentType, String body) {
        Place content = operation(operation)
                .at("responses")
                .at(status < 400 ? status : "default")
                .followed()
                .at("content")
                .at(contentType.replaceFirst(";.*", ""));
        assertThat(content.node().isObject())
                .as("openapi.yaml gives %s a %s of %s", operation, status, contentType)
                .isTrue();
        if (contentType.equals("application/json")) {
            assertThat(faults(content.at("schema").node(), Json.read(body, JsonNode.class)))
                    .as("what the schemas make of the reply to " + operation)
                    .isEmpty();
        }
    }

    /** Names the one schema that a report should meet, since the faults of all five would hide the real one. */
    public static void assertReport(JsonNode report) {
        String kind = report.path("kind").asText("bisect");
        String ref = "schemas/" + kind + ".yaml#/$defs/" + (report.has("action") ? "FollowUp" : "Report");
        assertThat(faults(Json.mapper().createObjectNode().put("$ref", ref), report))
                .as("what " + ref + " makes of a report")
                .isEmpty();
    }

    static List<String> jobFaults(JsonNode job) {
        return REGISTRY.getSchema(SchemaLocation.of(BASE + JOB)).validate(job).stream()
                .map(Object::toString)
                .toList();
    }

    /** What a dialect's own schema, which the library carries, makes of one of ours. */
    static List<String> dialectFaults(String dialect, JsonNode schema) {
        return REGISTRY.getSchema(SchemaLocation.of(dialect)).validate(schema).stream()
                .map(Object::toString)
                .toList();
    }

    /** {@code schema} stands in openapi.yaml. */
    static List<String> faults(JsonNode schema, JsonNode value) {
        return REGISTRY
                .getSchema(SchemaLocation.of(BASE + "body.json"), closed(schema.deepCopy()))
                .validate(value)
                .stream()
                .map(Object::toString)
                .limit(20)
                .toList();
    }

    private static SchemaRegistry registry() {
        var texts = new HashMap<String, String>();
        DOCUMENTS.forEach((file, document) -> {
            JsonNode strict = document.deepCopy();
            strict.path("$defs").forEach(Contract::closeInside);
            texts.put(BASE + file, strict.toString());
        });
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12, builder -> builder.schemas(texts));
    }

    /** A schema is closed where it is used, and not where it is defined, so that others can be composed of it. */
    private static JsonNode closed(JsonNode schema) {
        closeInside(schema);
        return schema.path("$ref").asText().contains("job.json")
                ? schema
                : ((ObjectNode) schema).put("unevaluatedProperties", false);
    }

    private static void closeInside(JsonNode schema) {
        schema.path("properties").forEach(Contract::closed);
        Stream.of("items", "additionalProperties")
                .map(schema::path)
                .filter(JsonNode::isObject)
                .forEach(Contract::closed);
    }
}
