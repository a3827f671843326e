package dev.ttfleet.cli.command.job;

import dev.ttfleet.cli.client.Api;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        header = "Run one point of a sweep again, and give its failure rate.",
        description =
                "It runs on the board that confirmed the point, beside that board's baseline. Exits with 1 if the point fails or differs from the baseline.",
        footer = {
            "  ttfleet replay last",
            "  ttfleet replay 12 math:start:37 --runs 200",
            "  ttfleet replay 12 math:start:37 --export reproducer"
        })
public final class ReplayCommand extends FollowUpCommand {
    @Parameters(
            index = "1",
            paramLabel = "POINT",
            arity = "0..1",
            description = "A point's id (default: the best count of the first finding).")
    private @Nullable String point;

    @Option(
            names = {"-n", "--runs"},
            paramLabel = "N",
            description = "How often to run it (default: 50). The third hang ends it.")
    private @Nullable Integer runs;

    @Option(names = "--board", paramLabel = "ID", description = "Run on this board.")
    private @Nullable String board;

    @Option(
            names = "--export",
            paramLabel = "DIR",
            description = "First write a patch and a script that reproduce it without ttfleet.")
    private @Nullable Path export;

    @Option(names = "--no-run", description = "With --export: only write the files.")
    private boolean noRun;

    @Override
    protected int execute() throws IOException {
        if (noRun && export == null) {
            throw new BadInputException("--no-run leaves nothing to do; add --export DIR");
        }
        Api api = api();
        String sweep = sweep(api);
        if (board != null && api.boards().stream().noneMatch(it -> it.id().equalsIgnoreCase(board))) {
            throw new BadInputException("there is no board " + board + "; 'ttfleet boards' lists them");
        }
        if (export != null) {
            List<String> files = save(api.export(sweep, options(point)), export);
            if (noRun) {
                return print(Map.of("files", files), () -> String.join("\n", files));
            }
        }
        return follow(
                api,
                start(api, sweep, "replay", options(point).put("runs", runs).put("board", board)));
    }
}
