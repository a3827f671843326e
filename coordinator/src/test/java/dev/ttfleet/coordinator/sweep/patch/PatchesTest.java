package dev.ttfleet.coordinator.sweep.patch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.common.work.Edit;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PatchesTest {
    private static final Value WHERE = Yaml.read("x".getBytes(StandardCharsets.UTF_8), "job.yaml");

    @ParameterizedTest
    @ValueSource(strings = {"é\nold\n\n-- z\n", "é\r\nold\r\n\r\nz\r\n", "é\nold\n\nz", "é\nold\n\n"})
    void aDiffOfAnEditReadsBackAsThatEdit(String text) {
        byte[] content = text.getBytes(StandardCharsets.UTF_8);
        Function<String, Optional<byte[]>> files = path -> Optional.of(content);
        var edit = new Edit(
                "k/a b.cpp",
                DigestUtils.sha256Hex(content),
                List.of(new Edit.Splice(text.indexOf("old") + 1, 3, "new")));
        String diff = new String(Diffs.of(List.of(edit), path -> content), StandardCharsets.UTF_8);
        assertThat(diff.contains("No newline")).isEqualTo(!text.endsWith("\n"));
        assertThat(UnifiedPatches.read("Subject: cut\n---\n" + diff + "-- \n2.39.5\n\n", files, WHERE))
                .singleElement()
                .satisfies(read -> assertThat(read.applyTo(content)).isEqualTo(edit.applyTo(content)));
    }

    @Test
    void editsOfTheSameTextDoNotCombine() {
        var line = new Edit("a", "", List.of(new Edit.Splice(10, 5, "")));
        assertThat(UnifiedPatches.combine(List.of(line, new Edit("a", "", List.of(new Edit.Splice(12, 0, "hook"))))))
                .isEmpty();
        assertThat(UnifiedPatches.combine(List.of(line, new Edit("a", "", List.of(new Edit.Splice(10, 0, "hook")))))
                        .orElseThrow()
                        .get(0)
                        .splices())
                .extracting(Edit.Splice::text)
                .containsExactly("hook", "");
    }

    @Test
    void aPatchStaysInsideTheTree() {
        assertThatThrownBy(() -> UnifiedPatches.read(
                        "--- a/../x\n+++ b/../x\n@@ -1 +1 @@\n-a\n+b\n", path -> Optional.empty(), WHERE))
                .hasMessageContaining("no plain path");
    }
}
