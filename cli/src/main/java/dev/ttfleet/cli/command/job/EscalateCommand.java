package dev.ttfleet.cli.command.job;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "escalate",
        header = "Widen a finished sweep, without running its points again.",
        description =
                "Starts a new sweep that inherits all the old one's results, and tries the steps in turn while nothing has reproduced.",
        footer = {
            "  ttfleet escalate last",
            "  ttfleet escalate 12 coarse pairs --max-pairs 5000",
            "  ttfleet escalate 12 cores --core 1,0 --core 7,7"
        })
public final class EscalateCommand extends FollowUpCommand {
    @Parameters(
            index = "1..*",
            paramLabel = "STEP",
            description = "coarse, pairs or cores (default: all that are left).")
    private List<String> steps = new ArrayList<>();

    @Option(
            names = "--max-pairs",
            paramLabel = "N",
            description = "The most points of pairs (default: the job's max_pairs).")
    private @Nullable Integer maxPairs;

    @Option(
            names = "--core",
            paramLabel = "X,Y",
            description = "A core to delay, by its logical coordinates (default: the job's cores).")
    private List<String> cores = new ArrayList<>();

    @Override
    protected int execute() throws IOException {
        ObjectNode options = Json.mapper().createObjectNode().put("max_pairs", maxPairs);
        steps.forEach(options.putArray("steps")::add);
        if (!cores.isEmpty()) {
            ArrayNode list = options.putArray("cores");
            for (String core : cores) {
                String[] coordinates = core.split(",", -1);
                if (coordinates.length != 2) {
                    throw new BadInputException(
                            "--core takes a core's logical coordinates, such as 1,0, and not " + core);
                }
                list.addObject().put("x", coordinates[0]).put("y", coordinates[1]);
            }
        }
        Api api = api();
        return follow(api, start(api, sweep(api), "escalate", options));
    }
}
