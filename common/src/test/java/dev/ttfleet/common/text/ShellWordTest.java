package dev.ttfleet.common.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShellWordTest {
    @Test
    void whatAShellWouldNotTakeForAProgramIsQuoted() {
        assertThat(Stream.of("A=1", "A+=1", "=ls", "%1", "", "it's", "a b").map(ShellWord::of))
                .containsExactly("'A=1'", "'A+=1'", "'=ls'", "'%1'", "''", "'it'\\''s'", "'a b'");
    }

    @Test
    void plainWordsStayAsTheyAre() {
        assertThat(List.of("--flag=1", "/a/b=c", "50%", "me@host:7"))
                .allMatch(word -> ShellWord.of(word).equals(word));
    }
}
