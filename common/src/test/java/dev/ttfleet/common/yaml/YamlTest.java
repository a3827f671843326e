package dev.ttfleet.common.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.json.Json;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlTest {
    private static final String BOM = Character.toString(0xFEFF);

    private static Value read(String text) {
        return Yaml.read(text.getBytes(StandardCharsets.UTF_8), "job.yaml");
    }

    private static Value scalar(String typed) {
        return read("key: " + typed).required("key");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void everyUnicodeEncodingAndLineEndReadsAlike(String charset) {
        for (String bom : charset.equals("UTF-8") ? List.of("", BOM) : List.of(BOM)) {
            for (String end : List.of("\n", "\r\n", "\r")) {
                String text = bom + "---\nname: café\nrun: |\n  a\n  b\n".replace("\n", end);
                Value file = Yaml.read(text.getBytes(Charset.forName(charset)), "job.yaml");
                assertThat(file.required("name").text()).isEqualTo("café");
                assertThat(file.required("run").text()).isEqualTo("a\nb\n");
            }
        }
    }

    @Test
    void anotherEncodingIsRefusedAtItsLine() {
        assertThatThrownBy(() -> Yaml.read("a: 1\nname: café\n".getBytes(StandardCharsets.ISO_8859_1), "job.yaml"))
                .hasMessage("job.yaml:2: this line is not valid UTF-8; save the file as UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1e5", "0012345", "no", "1.10", "0x1F", "2026-01-01", "12:30"})
    void scalarsStayAsTyped(String typed) {
        assertThat(scalar(typed).text()).isEqualTo(typed);
    }

    @Test
    void jsonMayBeIndentedWithTabsAndKeepsItsLines() {
        Value file = read("{\n\t\"ref\": 1e5,\n\t\"gone\": null,\n\t\"test\": {\n\t\t\"runs\": \"x\"\n\t}\n}");
        assertThat(file.required("ref").text()).isEqualTo("1e5");
        assertThat(file.optional("gone")).isEmpty();
        assertThatThrownBy(() -> file.required("test").required("runs").integer(1, 9))
                .hasMessage("job.yaml:5: test.runs must be a whole number from 1 to 9, not 'x'");
    }

    @Test
    void utf16WithoutABomIsRefusedWithAdvice() {
        assertThatThrownBy(() -> Yaml.read("a: 1".getBytes(StandardCharsets.UTF_16LE), "job.yaml"))
                .hasMessageStartingWith("job.yaml:1:")
                .hasMessageEndingWith("save the file as UTF-8");
    }

    @Test
    void jsonMayHaveABomTabsAndCrlfTogether() {
        Value file = read(
                BOM + "{\r\n\t\"a\":\t[\r\n\t\t\"x\\/y\",\t\"\\ud83d\\ude00\"\r\n\t],\r\n\t\"b\"\t:true\t\r\n}\r\n");
        assertThat(file.required("a").list())
                .extracting(Value::text)
                .containsExactly("x/y", Character.toString(0x1F600));
        assertThat(file.required("b").refuse("is wrong")).hasMessage("job.yaml:5: b is wrong");
    }

    @Test
    void jsonStringsKeepEveryCharacter() {
        var text = new StringBuilder();
        IntStream.concat(IntStream.range(1, 0x3000), IntStream.of(0xFEFF, 0xFFFD, 0xFFFE, 0xFFFF, 0x1F600))
                .forEach(it -> text.append(' ').appendCodePoint(it));
        assertThat(read(Json.text(Map.of("diff", text.toString())))
                        .required("diff")
                        .text())
                .isEqualTo(text.toString());
    }

    @Test
    void tabsMaySeparateAndTrail() {
        Value file = read("a:\t1\t# one\nb: 2\t\n\t\nc: [x,\ty]\t\nd: 'q'\t\ne:\t\n  f: 3\n");
        assertThat(file.entries().keySet()).containsExactly("a", "b", "c", "d", "e");
        assertThat(file.required("c").list()).extracting(Value::text).containsExactly("x", "y");
    }

    @Test
    void keysIgnoreCaseButUsersOwnKeysKeepIt() {
        Value file = read("ENV: {path: a, PATH: b}").only("env");
        assertThat(file.required("env").entries().keySet()).containsExactly("path", "PATH");
    }

    @Test
    void unknownKeyNamesTheNearest() {
        Value sweep = read("\nsweep:\n  countz: 1\n").required("sweep");
        assertThatThrownBy(() -> sweep.only("actors", "counts"))
                .hasMessage("job.yaml:3: sweep.countz is not a key; did you mean counts?");
        assertThatThrownBy(() -> sweep.only("a", "b")).hasMessageEndingWith("the choices are a, b");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "test:\n  runs: 1\n  runs: 2",
                "test:\n  RUNS: 1\n  runs: 2",
                "{\"test\":\n{\"runs\": 1,\n\"runs\": 2}}"
            })
    void repeatedKeyNamesBothLines(String text) {
        assertThatThrownBy(() -> read(text).required("test").only("runs"))
                .hasMessageStartingWith("job.yaml:3: test.runs is repeated; it is first set on line 2");
    }

    @Test
    void ownKeysOverrideMergedOnes() {
        Value b = read("a: &base {x: 1, y: 2, z: 3}\nb: {x: 7, <<: *base, Y: 8}")
                .required("b")
                .only("x", "y", "z");
        assertThat(Stream.of("x", "y", "z").map(key -> b.required(key).text())).containsExactly("7", "8", "3");
    }

    @Test
    void absentSectionStillNamesItsKeys() {
        assertThatThrownBy(() -> read("a: 1").section("sweep").required("actors"))
                .hasMessage("job.yaml:1: sweep.actors is missing; add it");
    }

    @ParameterizedTest
    @CsvSource({"90,90000", "90s,90000", "1m30s,90000", "1m 30s,90000", "1.5 Minutes,90000", "2H,7200000", "250ms,250"})
    void timesAreReadAsPeopleWriteThem(String typed, long millis) {
        assertThat(scalar(typed).duration()).isEqualTo(Duration.ofMillis(millis));
    }

    @ParameterizedTest
    @ValueSource(strings = {"soon", "0", "-5s", "1m30", "1:30", "1,5s", "999999999999d", "[1]"})
    void otherTimesAreRefused(String typed) {
        assertThatThrownBy(() -> scalar(typed).duration()).hasMessageStartingWith("job.yaml:1: key must be");
    }

    @ParameterizedTest
    @ValueSource(strings = {"NaN", "1e999", "1,5", "5f", "0x10"})
    void onlyPlainNumbersAreNumbers(String typed) {
        assertThatThrownBy(() -> scalar(typed).decimal()).isInstanceOf(BadInputException.class);
    }

    @Test
    void pathsStayInsideTheTree() {
        assertThat(scalar("./a//b/../c/").pathInTree()).isEqualTo("a/c");
        for (String path : List.of("a/../../x", "/etc/x", "a\\x")) {
            assertThatThrownBy(() -> scalar(path).pathInTree()).hasMessageContaining(path);
        }
    }

    @Test
    void limitsAreNamed() {
        var aliases = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 60; i++) {
            aliases.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }
        assertThatThrownBy(() -> read(aliases.toString())).hasMessageContaining("limit of 4 MiB");
        assertThatThrownBy(() -> read("[".repeat(100_000))).hasMessageContaining("limit of 32 levels");
        assertThatThrownBy(() -> read("{\"a\":".repeat(100_000))).hasMessageContaining("limit of 32 levels");
        assertThatThrownBy(() -> read("#".repeat(Yaml.MAX_BYTES + 1))).hasMessageContaining("limit of 1 MiB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            a: 1\\nb: x: y        | job.yaml:2: this is not valid YAML
            a: 1\\n---\\nb: 2     | job.yaml:3: a second document
            a: ! grep error log   | job.yaml:1: a starts with !
            a: *.cpp              | job.yaml:1:
            a: &loop [*loop]      | job.yaml:1: *loop names no finished anchor
            ---                   | job.yaml: the file is empty
            """)
    void syntaxErrorsNameTheirLine(String text, String start) {
        assertThatThrownBy(() -> read(text.replace("\\n", "\n"))).hasMessageStartingWith(start);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a:_1\nb: 2", "a:\n__b: 2"})
    void pastedNoBreakSpaceIsNamed(String text) {
        assertThatThrownBy(() -> read(text.replace('_', (char) 0xA0))).hasMessageContaining("no-break space");
    }

    @Test
    void errorsShowNoCredentials() {
        assertThatThrownBy(() -> scalar("https://ada:secret@host/x").flag())
                .hasMessageEndingWith("not 'https://host/x'");
    }

    @Property(seed = "1", tries = 2000)
    void anyTextIsReadOrRefusedAsBadInput(
            @ForAll
                    @StringLength(max = 24)
                    @Chars({
                        'a', '1', ' ', '\n', '\t', ':', '-', '[', ']', '{', '}', '"', '\'', '&', '*', '!', '|', '>',
                        '%', '?', '<', '\\', ',', '#', 'U', '\0'
                    })
                    String text) {
        try {
            assertThat(read(text)).isNotNull();
        } catch (BadInputException e) {
            assertThat(e).hasMessageStartingWith("job.yaml:");
        }
    }
}
