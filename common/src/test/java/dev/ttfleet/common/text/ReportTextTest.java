package dev.ttfleet.common.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTextTest {
    @Test
    void oneThingIsSingular() {
        assertThat(List.of(
                        Nouns.count(0, "board"),
                        Nouns.count(1, "board"),
                        Nouns.countOf(1, "points"),
                        Nouns.countOf(2, "points")))
                .containsExactly("0 boards", "1 board", "1 point", "2 points");
    }

    @Test
    void markdownKeepsTextAsText() {
        assertThat(Markdown.escape("a|b <i>\n*c* _llk_wait_ cb_push_back [x](y)"))
                .isEqualTo("a\\|b \\<i\\> \\*c\\* \\_llk_wait\\_ cb_push_back \\[x\\](y)");
        assertThat(Markdown.escape("1. first")).isEqualTo("1\\. first");
        assertThat(Markdown.escape("0.5")).isEqualTo("0.5");
    }

    @Test
    void markdownLinesUpTablesAndOutgrowsFences() {
        var page = new Markdown();
        page.table(List.of("a", "long"), List.of(List.of("wide", "")));
        page.code("", "```");
        assertThat(page.toString()).isEqualTo("| a    | long |\n| ---- | ---- |\n| wide |      |\n\n````\n```\n````\n");
    }

    @Test
    void csvDisarmsFormulasButNotNumbers() {
        assertThat(Csv.row(List.of("=1+1", "-2.5", "-2+3", " @a", "say \"hi\",\n", "")))
                .isEqualTo("'=1+1,-2.5,'-2+3,' @a,\"say \"\"hi\"\",\n\",\r\n");
    }
}
