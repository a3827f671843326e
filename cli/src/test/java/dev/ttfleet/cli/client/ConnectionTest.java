package dev.ttfleet.cli.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionTest {
    @TempDir
    Path home;

    @BeforeEach
    void writeTheClientsFile() throws IOException {
        Path folder = Files.createDirectories(home.resolve(".config/ttfleet"));
        Files.writeString(folder.resolve("client.yaml"), "server: http://127.0.0.1:1/\ntoken_file: secret\n");
        Files.writeString(folder.resolve("secret"), "from-file\r\n");
    }

    private String open(String serverFlag, String server, String token) {
        var environment =
                new Environment(Map.of("HOME", home.toString(), "TTFLEET_SERVER", server, "TTFLEET_TOKEN", token));
        Server opened = new Connection(environment, serverFlag, null).open().server();
        return opened.url() + " " + opened.token().text();
    }

    @Test
    void flagsComeBeforeVariablesAndVariablesBeforeTheFile() {
        assertThat(open(null, "", "")).isEqualTo("http://127.0.0.1:1 from-file");
        assertThat(open(null, "http://127.0.0.1:2", "mine")).isEqualTo("http://127.0.0.1:2 mine");
        assertThat(open("http://127.0.0.1:3", "http://127.0.0.1:2", "mine")).isEqualTo("http://127.0.0.1:3 mine");
    }

    @Test
    void theFilesTokenGoesOnlyToTheFilesCoordinator() {
        assertThat(open(null, "http://127.0.0.1:1", "")).endsWith("from-file");
        assertThatThrownBy(() -> open(null, "http://127.0.0.1:2", ""))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("no token for http://127.0.0.1:2");
    }

    @Test
    void aSlipInTheFileIsNamed() throws IOException {
        Files.writeString(home.resolve(".config/ttfleet/client.yaml"), "sever: http://127.0.0.1:1\n");

        assertThatThrownBy(() -> open(null, "", "")).hasMessageContainingAll("client.yaml:1", "did you mean server?");
    }
}
