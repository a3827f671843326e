package dev.ttfleet.coordinator.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Resource;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.Kinds;
import dev.ttfleet.coordinator.access.Access;
import dev.ttfleet.coordinator.access.Listening;
import dev.ttfleet.coordinator.source.GitSources;
import dev.ttfleet.coordinator.store.DataLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The description against the table of routes. Real replies are held against it in the end-to-end tests. */
class OpenApiTest {
    private static final Listening LOOPBACK = new Listening("127.0.0.1", null, 0, 0, null, null);
    private static final Value DESCRIPTION = Yaml.read(Resource.bytes(HttpApi.class, "openapi.yaml"), "openapi.yaml");

    private static Map<String, Value> operations() {
        var operations = new TreeMap<String, Value>();
        DESCRIPTION
                .required("paths")
                .entries()
                .forEach((path, item) -> item.entries()
                        .forEach((method, operation) ->
                                operations.put(method.toUpperCase(Locale.ROOT) + " " + path, operation)));
        return operations;
    }

    private static Stream<String> parameters(Value operation, String place) {
        return operation.optional("parameters").map(Value::list).orElse(List.of()).stream()
                .map(it -> it.optional("$ref")
                        .map(ref -> DESCRIPTION
                                .required("components")
                                .required("parameters")
                                .required(ref.text().replaceFirst(".*/", "")))
                        .orElse(it))
                .filter(it -> it.required("in").text().equals(place))
                .map(it -> it.required("name").text());
    }

    private static List<String> all(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(it -> it.group(1))
                .toList();
    }

    @Test
    void everyRouteIsDescribedWithItsRoleAndNoOther(@TempDir Path data) throws IOException {
        var served = new TreeSet<String>();
        try (Access access = Access.open(data, LOOPBACK);
                GitSources sources = GitSources.open(data.resolve("mirrors"), new FakeDesk()::readOnHost);
                HttpApi api = new HttpApi(
                                access,
                                null,
                                new FakeDesk(),
                                new FakeDesk(),
                                Kinds.all(),
                                sources,
                                null,
                                new DataLayout(data))
                        .withMetrics(() -> "")) {
            api.routes().table().forEach((route, role) -> {
                if (role.isPresent() || !route.matches("GET /(|web/.*|openapi\\.yaml|schemas/.*)")) {
                    served.add(route.replaceAll(":(\\w+)", "{$1}")
                            + role.map(it -> " " + Json.word(it)).orElse(""));
                }
            });
        }

        assertThat(operations().entrySet().stream()
                        .map(it -> it.getKey()
                                + it.getValue().required("security").list().stream()
                                        .map(need -> " "
                                                + need.required("token")
                                                        .list()
                                                        .get(0)
                                                        .text())
                                        .collect(Collectors.joining())))
                .as("the operations of openapi.yaml")
                .containsExactlyInAnyOrderElementsOf(served);
    }

    @Test
    void everyParameterIsDescribedAndNoOther() throws IOException {
        var read = new TreeSet<String>();
        for (Path source : Iterables.filter(
                MoreFiles.fileTraverser().depthFirstPreOrder(Path.of("src/main/java/dev/ttfleet/coordinator/api")),
                Files::isRegularFile)) {
            read.addAll(all("request\\s*\\.(?:query|required|number|flag)\\(\"(\\w+)\"", Files.readString(source)));
        }

        assertThat(operations().values().stream()
                        .flatMap(it -> parameters(it, "query"))
                        .distinct())
                .as("the query parameters of openapi.yaml")
                .containsExactlyInAnyOrderElementsOf(read);
        operations()
                .forEach((route, operation) -> assertThat(parameters(operation, "path"))
                        .as(route)
                        .containsExactlyInAnyOrderElementsOf(all("\\{(\\w+)}", route)));
        assertThat(operations().values().stream()
                        .map(it -> it.required("operationId").text()))
                .doesNotHaveDuplicates();
    }
}
