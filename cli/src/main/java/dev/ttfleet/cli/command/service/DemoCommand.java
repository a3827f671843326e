package dev.ttfleet.cli.command.service;

import dev.ttfleet.cli.client.JobReply;
import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.cli.command.base.Subcommand;
import dev.ttfleet.cli.lab.Lab;
import dev.ttfleet.cli.lab.MatmulStory;
import dev.ttfleet.cli.lab.ResnetStory;
import dev.ttfleet.cli.lab.SimulatedHost;
import dev.ttfleet.cli.lab.SimulatedHost.Card;
import dev.ttfleet.cli.lab.Story;
import dev.ttfleet.cli.lab.UntilizeStory;
import dev.ttfleet.cli.local.LocalFleet;
import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.StopSignal;
import dev.ttfleet.cli.watch.Display;
import dev.ttfleet.cli.watch.Watch;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.text.ShellWord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        header = "See a sweep and two bisects find planted faults on a simulated lab.",
        description =
                "Starts a coordinator and two agents on four simulated boards. It needs no card, and only git and bash.",
        footer = {"  ttfleet demo", "  ttfleet demo --keep"})
public final class DemoCommand extends Subcommand {
    private static final List<Story> STORIES = List.of(new UntilizeStory(), new MatmulStory(), new ResnetStory());

    @Option(names = "--keep", description = "Leave the lab running until Ctrl-C, to try other commands on.")
    private boolean keep;

    @Override
    public Integer call() throws IOException {
        StopSignal stop = shell().signals().get();
        Path folder = shell().environment().newScratchFolder("ttfleet-demo-");
        terminal()
                .say(
                        "This lab is simulated: its boards are files, and its tests are scripts. No result is from silicon.");
        terminal().say("Starting a coordinator and two agents with two boards each.");
        int exitCode = runLab(folder, stop);
        if (exitCode != ExitCode.NOT_DONE) {
            Folders.delete(folder.resolve("lab"));
            if (Folders.children(folder).isEmpty()) {
                Folders.delete(folder);
            }
        }
        return exitCode;
    }

    private int runLab(Path folder, StopSignal stop) throws IOException {
        try (var lab = new Lab(folder.resolve("lab/hosts"));
                var fleet = LocalFleet.start(folder.resolve("lab/data"))) {
            lab.addHost("alpha", Card.N150, 2, "6.2.1");
            lab.addHost("beta", Card.N150, 2, "3.0.38");
            for (SimulatedHost host : lab.hosts()) {
                fleet.addAgent(host.name(), AgentCommand.configIn(host.agentConfig()));
            }
            var jobFiles = new ArrayList<Path>();
            for (Story story : STORIES) {
                jobFiles.add(story.stage(folder.resolve("lab")));
                int exitCode = fleet.awaitBoards(stop)
                        ? tell(story, jobFiles.get(jobFiles.size() - 1), fleet, folder.resolve("reports"), stop)
                        : ExitCode.INTERRUPTED;
                if (exitCode != ExitCode.DONE) {
                    return exitCode;
                }
            }
            if (keep) {
                invite(fleet, jobFiles.get(0));
                stop.await();
            } else {
                terminal()
                        .say(
                                "\nAll of this was simulated. 'ttfleet demo --keep' leaves the lab running to try commands on.");
            }
            return ExitCode.DONE;
        }
    }

    private int tell(Story story, Path jobFile, LocalFleet fleet, Path reports, StopSignal stop) throws IOException {
        terminal().say("\n" + story.introduction() + "\n");
        JobReply job = fleet.api().submit(SavedJobFile.read(jobFile));
        JobReply last = new Watch(fleet.api(), Display.progress(terminal()), stop)
                .follow(job, reports.resolve(job.status().name()));
        if (!last.ended()) {
            terminal().note("Stopping the simulated lab.");
            return ExitCode.INTERRUPTED;
        }
        if (!last.outcome().equals(story.outcome())) {
            terminal()
                    .note("ttfleet: the job did not find what was planted; see " + fleet.log() + " and "
                            + fleet.logsOf(last));
            return ExitCode.NOT_DONE;
        }
        return ExitCode.DONE;
    }

    private void invite(LocalFleet fleet, Path jobFile) {
        terminal().say("""

                The simulated lab runs until you press Ctrl-C. In another terminal:

                  export TTFLEET_SERVER=%2$s
                  export TTFLEET_TOKEN=$(cat %3$s)
                  %1$s boards
                  %1$s jobs
                  %1$s report last
                  %1$s logs last --timestamps | less
                  %1$s submit %4$s --wait

                Or open %2$s in a browser, and sign in with that token.
                """.formatted(
                        ShellWord.of(System.getProperty("ttfleet.command", "ttfleet")),
                        fleet.api().server().url(),
                        ShellWord.of(fleet.adminTokenFile()),
                        ShellWord.of(jobFile)));
    }
}
