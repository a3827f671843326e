package dev.ttfleet.cli.client;

import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.http.Server;
import dev.ttfleet.common.http.ServerUrl;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the coordinator and the token: in the flags, then the variables, then the client's file. */
public final class Connection {
    private final Environment environment;
    private final @Nullable String serverFlag;
    private final @Nullable Path tokenFileFlag;

    public Connection(Environment environment, @Nullable String serverFlag, @Nullable Path tokenFileFlag) {
        this.environment = environment;
        this.serverFlag = serverFlag;
        this.tokenFileFlag = tokenFileFlag;
    }

    /** The coordinator's URL, if the user has named one anywhere. */
    public Optional<String> url() {
        return Optional.ofNullable(serverFlag)
                .or(() -> environment.get("TTFLEET_SERVER"))
                .or(() -> setting("server"));
    }

    public Api open() {
        String url = url().orElseThrow(
                        () -> new BadInputException(
                                "no coordinator is named; set TTFLEET_SERVER and TTFLEET_TOKEN, or write server and token in "
                                        + file()
                                        + ". --local uses this host alone, and 'ttfleet demo --keep' starts a simulated lab to try commands on"));
        try {
            return new Api(new Server(url, token(url)));
        } catch (IllegalArgumentException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
    }

    private String token(String url) {
        return Optional.ofNullable(tokenFileFlag)
                .map(Connection::tokenIn)
                .or(() -> environment.get("TTFLEET_TOKEN"))
                .or(() -> tokenOfTheFile(url))
                .orElseThrow(() -> new BadInputException("there is no token for " + url
                        + "; set TTFLEET_TOKEN, or write server and token in " + file()
                        + ". The first token is admin.token in the coordinator's data folder"));
    }

    /** The file's token goes to no other coordinator than the file's. */
    private Optional<String> tokenOfTheFile(String url) {
        if (setting("server")
                .filter(it -> !ServerUrl.checked(it).equals(ServerUrl.checked(url)))
                .isPresent()) {
            return Optional.empty();
        }
        return setting("token").or(() -> setting("token_file").map(it -> tokenIn(file().resolveSibling(it))));
    }

    public static String tokenIn(Path file) {
        String token =
                Yaml.text(UserFiles.read(file, "token file"), file.toString()).strip();
        if (token.isEmpty()) {
            throw new BadInputException("the token file " + file + " is empty");
        }
        return token;
    }

    private Optional<String> setting(String key) {
        if (!Files.exists(file())) {
            return Optional.empty();
        }
        return Yaml.readOrEmpty(UserFiles.read(file(), "client's file"), file().toString())
                .only("server", "token", "token_file")
                .optional(key)
                .map(Value::text);
    }

    private Path file() {
        return environment.configFolder().resolve("client.yaml");
    }
}
