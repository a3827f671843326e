package dev.ttfleet.cli.command.job;

import dev.ttfleet.agent.board.Hardware;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.cli.client.Api;
import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.cli.command.base.ClientCommand;
import dev.ttfleet.cli.local.LocalAgent;
import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.common.work.Architectures;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that has tests run, so that with {@code --local} it needs an agent too. */
abstract class TestingCommand extends ClientCommand {
    @Option(
            names = "--simulator",
            order = 802,
            paramLabel = "PATH",
            description = "As --local, on ttsim in place of this host's cards: its library, such as libttsim_wh.so.")
    private @Nullable Path simulator;

    @Option(
            names = "--config",
            order = 803,
            paramLabel = "FILE",
            description = "With --local: the agent's configuration.")
    private @Nullable Path config;

    @Override
    protected final boolean local() {
        return super.local() || simulator != null;
    }

    final void checkFlags() {
        if (!local() && config != null) {
            throw new BadInputException("--config is for --local; add that, or leave it out");
        }
    }

    /** The settings of {@code base}, overridden by {@code --config} and {@code --simulator}. */
    final LocalAgent agent(LocalAgent base) throws IOException {
        return new LocalAgent(
                config == null ? base.config() : config.toAbsolutePath().toString(),
                simulator == null ? base.simulator() : LocalAgent.Simulator.at(simulator),
                base.callersEnvironment());
    }

    /** The agent for a command that runs in the caller's environment, which may name a simulator. */
    final LocalAgent callersAgent() throws IOException {
        Optional<String> named = shell().environment().get("TT_METAL_SIMULATOR").filter(it -> simulator == null);
        return agent(
                new LocalAgent(null, named.isEmpty() ? null : LocalAgent.Simulator.at(Path.of(named.get())), true));
    }

    /** Starts this command's own coordinator and agent. Returns false if the user stopped it meanwhile. */
    final boolean startAgent(LocalAgent agent, boolean needsBoard) throws IOException {
        AgentConfig settings = agent.configure(data(), shell().environment());
        if (needsBoard && settings.simulators().isEmpty() && Hardware.chips(settings) == 0) {
            throw new IOException("--local needs a Tenstorrent card, and the driver shows none in "
                    + settings.systemRoot().resolve("sys")
                    + "; is tt-kmd loaded? --simulator PATH runs on ttsim, and 'ttfleet demo' needs neither");
        }
        Optional<String> visible =
                shell().environment().get("TT_VISIBLE_DEVICES").filter(it -> agent.callersEnvironment());
        if (needsBoard
                && visible.filter(it -> it.split(",", -1).length < Hardware.chips(settings))
                        .isPresent()) {
            throw new BadInputException(
                    "TT_VISIBLE_DEVICES keeps you to some of this host's cards, and --local would use and reset them all; unset it if they are all yours");
        }
        StopSignal stop = stop();
        fleet().addAgent(Environment.hostName(), settings);
        return !needsBoard || fleet().awaitBoards(stop);
    }

    /** Starts this command's own fleet, and a job on it. Empty if the user stopped it meanwhile. */
    final Optional<JobReply> submitHere(SavedJobFile file, LocalAgent agent, Submission submission) throws IOException {
        // Report a YAML error before spending seconds on starting a fleet.
        Value boards = Yaml.read(file.content(), file.name()).section("boards");
        boolean needsBoard = (boards.isMap() ? boards.optional("count") : Optional.of(boards))
                .filter(it -> it.text().strip().matches("(?i)none|0"))
                .isEmpty();
        LocalAgent.Simulator offered = agent.simulator();
        Optional<Value> arch = boards.isMap() ? boards.optional("arch") : Optional.empty();
        if (offered != null
                && arch.map(Architectures::read)
                        .filter(it -> !it.equals(offered.arch()))
                        .isPresent()) {
            throw arch.get()
                    .refuse("is " + arch.get().text() + ", but " + offered.path() + " simulates " + offered.arch());
        }
        if (!startAgent(agent, needsBoard)) {
            return Optional.empty();
        }
        JobReply job = submission.submit(fleet().api(), agent.simulator() == null ? file : file.onTtsim());
        agent.keepFor(data(), job.id());
        return Optional.of(job);
    }

    interface Submission {
        JobReply submit(Api api, SavedJobFile file) throws IOException;
    }
}
