package dev.ttfleet.common.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathGlobTest {
    @ParameterizedTest
    @CsvSource({
        "out/*.cpp, out/a.cpp, true",
        "out/*.cpp, out/x/a.cpp, false",
        "out/**/*.cpp, out/a.cpp, true",
        "out/**/*.cpp, out/x/y/a.cpp, true",
        "out/**, out/x/a, true",
        "out/**, out, false",
        "k[0-3]?.py, k2x.py, true",
        "k[!0-3].py, k2.py, false",
        "a[.b, a[.b, true",
        "a.c, abc, false"
    })
    void matchesAsAShellWould(String glob, String path, boolean matches) {
        assertThat(PathGlob.compile(glob).matches(path)).isEqualTo(matches);
    }

    @Test
    void knowsWhereToLook() {
        assertThat(PathGlob.compile("a/b/*/c/d.x").folder()).isEqualTo("a/b");
        assertThat(PathGlob.compile("d.x").folder()).isEmpty();
        assertThat(PathGlob.compile("a/*/d").depth()).isEqualTo(3);
    }
}
