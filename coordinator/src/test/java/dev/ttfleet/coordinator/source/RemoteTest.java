package dev.ttfleet.coordinator.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.coordinator.job.SourceException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteTest {
    @ParameterizedTest
    @CsvSource({
        "https://u:p@host/org/a.git, ../b.git, https://u:p@host/org/b.git",
        "https://host/org/a/, ../../other/b, https://host/other/b",
        "git@host:org/a.git, ../../other/b.git, git@host:other/b.git",
        "/srv/a, ./inner, /srv/a/inner",
        "file:///srv/a, ../b, file:///srv/b",
        "/srv/a, https://host/b, https://host/b"
    })
    void submoduleUrlsResolveAsInGit(String parent, String submodule, String expected) {
        assertThat(Remote.of(parent, null).resolve(submodule).url()).isEqualTo(expected);
    }

    @Test
    void relativeUrlCannotNameAnotherHost() {
        assertThatThrownBy(() -> Remote.of("https://u:p@host/a", null).resolve("../../elsewhere/b"))
                .hasMessage("../../elsewhere/b leads above the root of https://host/a");
    }

    @Test
    void credentialsChangeNeitherNameNorMirror() {
        Remote remote = Remote.of("https://ada:secret@host/org/tt-metal.git", null);
        assertThat(remote).hasToString("https://host/org/tt-metal.git");
        assertThat(remote.mirrorName())
                .startsWith("tt-metal-")
                .isEqualTo(Remote.of(remote.toString(), null).mirrorName());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--upload-pack=secret",
                "ext::secret",
                "relative",
                "a\nb",
                "https://ada:sec/secret@host/x",
                "https://ada:a#secret@host/x"
            })
    void unsafeAddressesAreRefused(String typed) {
        assertThatThrownBy(() -> Remote.of(typed, null))
                .isInstanceOf(SourceException.class)
                .hasMessageNotContaining("secret");
    }
}
