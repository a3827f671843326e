package dev.ttfleet.agent.run;

import dev.ttfleet.agent.board.Seat;
import dev.ttfleet.agent.board.state.AttemptEnd;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.jit.CodeHashes;
import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.log.Logs;
import dev.ttfleet.agent.log.Secrets;
import dev.ttfleet.agent.process.HostEnvironment;
import dev.ttfleet.agent.process.Processes;
import dev.ttfleet.agent.verdict.PytestPlugin;
import dev.ttfleet.agent.workspace.Origin;
import dev.ttfleet.agent.workspace.Workspaces;
import dev.ttfleet.common.disk.Folders;
import dev.ttfleet.common.link.LogId;
import dev.ttfleet.common.thread.SteadyClock;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Tree;
import dev.ttfleet.common.work.Unit;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs attempts on this host. Any thread may call. */
public final class HostRunner implements Runner, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HostRunner.class);
    private static final Duration GRACE = Duration.ofSeconds(15);

    /** A process that takes steps ends after this long, which bounds its leaks and its hold on the build folder. */
    private static final Duration LONGEST_LIFE = Duration.ofMinutes(5);

    private final RunContext host;
    private final Logs logs;

    HostRunner(RunContext host, Logs logs) {
        this.host = host;
        this.logs = logs;
    }

    /** Takes over {@code data/work}. The caller keeps {@code processes}, and closes it after this. */
    public static HostRunner open(
            String name, Path data, AgentConfig config, Processes processes, Origin origin, Logs logs)
            throws IOException {
        return new HostRunner(
                host(name, data, config, processes, origin, logs.secrets(), GRACE, SteadyClock.SYSTEM), logs);
    }

    static RunContext host(
            String name,
            Path data,
            AgentConfig config,
            Processes processes,
            Origin origin,
            Secrets secrets,
            Duration grace,
            InstantSource clock)
            throws IOException {
        var workspaces = new Workspaces(data, origin, processes, config.disk(), clock);
        Path pluginFolder = workspaces.root().resolve("pytest");
        Folders.delete(pluginFolder);
        PytestPlugin.install(pluginFolder);
        var environment = new HashMap<>(HostEnvironment.filter(System.getenv(), config.passEnv()));
        environment.putAll(config.env());
        var fixerEnvironment = new HashMap<>(System.getenv());
        fixerEnvironment.keySet().retainAll(config.fixerEnv());
        return new RunContext(
                name,
                Map.copyOf(environment),
                config.allowFixer() ? Map.copyOf(fixerEnvironment) : null,
                processes,
                workspaces,
                origin,
                new CodeHashes(),
                new Cpus(),
                pluginFolder,
                grace,
                ArtefactOutbox.open(data.resolve("artefacts"), origin, secrets));
    }

    @Override
    public Result prepare(String attempt, Tree tree, StopRequest stopRequest) {
        try (Log log = logs.open(LogId.ofAttempt(attempt))) {
            return Redaction.of(new Preparation(host, attempt, tree, stopRequest, log).run(), logs.secrets());
        } catch (RuntimeException e) {
            return defect(attempt, e);
        }
    }

    @Override
    public AttemptEnd run(String attempt, Unit unit, Seat seat, StopRequest stopRequest, NextUnit next) {
        long began = System.nanoTime();
        var taken = new NextUnit.Taken(attempt, unit, stopRequest);
        WaitingTest waiting = null;
        while (true) {
            AttemptEnd ran;
            try (Log log = logs.open(LogId.ofAttempt(taken.attempt()))) {
                var run = new UnitRun(host, taken.attempt(), taken.unit(), seat, taken.stopRequest(), log);
                ran = run.run(waiting);
                waiting = run.waiting().orElse(null);
            } catch (RuntimeException e) { // The test may have been cut off in mid-run.
                return new AttemptEnd(defect(taken.attempt(), e), true, false, false);
            }
            Result result = Redaction.of(ran.result(), logs.secrets());
            if (waiting == null) {
                return new AttemptEnd(result, ran.killed(), ran.hung(), ran.strayed());
            }
            Optional<NextUnit.Taken> following =
                    System.nanoTime() - began < LONGEST_LIFE.toNanos() ? next.after(result) : Optional.empty();
            if (following.isEmpty()) {
                return new AttemptEnd(result, waiting.dismiss(host.grace()), false, false);
            }
            taken = following.get();
        }
    }

    private Result defect(String attempt, RuntimeException e) {
        LOG.error("Attempt {} failed in the agent itself", attempt, e);
        return Result.without(Outcome.HOST_FAULT, "the agent failed; its log has the details: " + e, Instant.now());
    }

    @Override
    public List<String> readyTrees() {
        return host.workspaces().readyTrees();
    }

    @Override
    public boolean opensAllCards(String treeKey) {
        return host.workspaces().opensAllCards(treeKey);
    }

    @Override
    public void keep(Set<String> treeKeys) {
        host.workspaces().keep(treeKeys);
    }

    @Override
    public Optional<String> unavailable() {
        return host.workspaces().fullDisk();
    }

    @Override
    public void close() {
        host.artefacts().close();
        host.workspaces().close();
    }
}
