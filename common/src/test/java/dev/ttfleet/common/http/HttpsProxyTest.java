package dev.ttfleet.common.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpsProxyTest {
    private static final URI SERVER = URI.create("https://head.lab.example:7570");

    @Test
    void readsTheVariableAsCurlDoes() {
        assertThat(HttpsProxy.of(Map.of("https_proxy", "gate:3128", "HTTPS_PROXY", "other:1"), SERVER))
                .contains(new HttpsProxy("gate", 3128, null, ""));
        assertThat(HttpsProxy.of(Map.of("HTTPS_PROXY", "http://me:p%40ss:x@gate/"), SERVER))
                .contains(new HttpsProxy("gate", 80, "me", "p@ss:x"));
        assertThat(HttpsProxy.of(Map.of("HTTPS_PROXY", "gate:1"), URI.create("http://127.0.0.1:7570")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"*,false", "'a, .lab.example',false", "HEAD.lab.example,false", "ab.example,true", "'',true"})
    void noProxyExemptsWholeNames(String exempt, boolean used) {
        assertThat(HttpsProxy.of(Map.of("HTTPS_PROXY", "gate:1", "NO_PROXY", exempt), SERVER)
                        .isPresent())
                .isEqualTo(used);
    }

    @Test
    void refusalDoesNotShowThePassword() {
        assertThatThrownBy(() -> HttpsProxy.of(Map.of("HTTPS_PROXY", "socks5://me:hunter2@gate:1"), SERVER))
                .hasMessageContaining("must be http://")
                .hasMessageNotContaining("hunter2");
    }
}
