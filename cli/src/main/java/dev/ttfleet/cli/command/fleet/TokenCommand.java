package dev.ttfleet.cli.command.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.command.base.ClientCommand;
import dev.ttfleet.cli.flags.FlagsFile;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.api.TokenRequest;
import dev.ttfleet.common.api.TokenView;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "token",
        header = "Create, list and revoke tokens.",
        description = "Needs an admin's token. Alone, it lists them.",
        subcommands = {TokenCommand.Create.class, TokenCommand.Listing.class, TokenCommand.Revoke.class},
        footer = {"  ttfleet token create ci --role user", "  ttfleet token revoke ci"})
public final class TokenCommand extends ClientCommand {
    @Override
    protected int execute() throws IOException {
        return list(this);
    }

    private static int list(ClientCommand command) throws IOException {
        return command.printTable(
                command.api().tokens(),
                "There are no tokens.",
                List.of("name", "role", "created", "revoked", "expires"));
    }

    @Command(
            name = "create",
            header = "Make a token and print it, this once.",
            footer = {
                "  ttfleet token create ci",
                "  (umask 077; ttfleet token create rack-2 --role agent > agent.token)"
            })
    static final class Create extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "Whose it is. Jobs show this as their user.")
        private String name = "";

        @Option(
                names = "--role",
                paramLabel = "ROLE",
                description =
                        "user (the default) submits jobs, viewer only reads, admin also manages boards and tokens, agent only runs work.")
        private Role role = Role.USER;

        @Option(
                names = "--for",
                paramLabel = "TIME",
                description = "It expires after this time, such as 12h (default: never).")
        private @Nullable String lasts;

        @Override
        protected int execute() throws IOException {
            JsonNode made = api().createToken(new TokenRequest(
                    name, role, FlagsFile.given("--for", lasts).orElse(null)));
            String token = Api.read(made, TokenView.class).token();
            return print(made, () -> String.valueOf(token));
        }
    }

    @Command(name = "list", header = "List the tokens' names and roles.", footer = "  ttfleet token list")
    static final class Listing extends ClientCommand {
        @Override
        protected int execute() throws IOException {
            return list(this);
        }
    }

    @Command(name = "revoke", header = "Refuse a token from now on.", footer = "  ttfleet token revoke ci")
    static final class Revoke extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The token's name.")
        private String name = "";

        @Override
        protected int execute() throws IOException {
            Api api = api();
            api.revokeToken(name);
            return print(Map.of("name", name), () -> "The token " + name + " is revoked.");
        }
    }
}
