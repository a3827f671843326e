package dev.ttfleet.agent.run;

import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.process.Exit;
import dev.ttfleet.agent.process.Launch;
import dev.ttfleet.agent.workspace.BuildSite;
import dev.ttfleet.common.work.Breakage;
import dev.ttfleet.common.work.Build;
import dev.ttfleet.common.work.Checkout;
import dev.ttfleet.common.work.Compiled;
import dev.ttfleet.common.work.Outcome;
import dev.ttfleet.common.work.Repair;
import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.work.Timings;
import dev.ttfleet.common.work.Tree;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One attempt to make a tree ready: check out, then fetch or build. */
final class Preparation {
    private static final int CHECKOUT_TRIES = 2;

    /** A longer build is flushed to disk before it is called ready, since a reset can take the host down. */
    private static final Duration WORTH_FLUSHING = Duration.ofSeconds(30);

    private final RunContext host;
    private final String attempt;
    private final Tree tree;
    private final StopRequest stopRequest;
    private final Log log;
    private final Instant started;
    private Duration checkoutTime = Duration.ZERO;
    private Duration buildTime = Duration.ZERO;
    private BuildOutput output = new BuildOutput();

    private @Nullable PrintWriter copyForFixer;

    Preparation(RunContext host, String attempt, Tree tree, StopRequest stopRequest, Log log) {
        this.host = host;
        this.attempt = attempt;
        this.tree = tree;
        this.stopRequest = stopRequest;
        this.log = log;
        this.started = Instant.now();
    }

    Result run() {
        for (int tries = 1; ; tries++) {
            try (BuildSite site = claim()) {
                return prepare(site);
            } catch (InterruptedException e) {
                return end(Outcome.RETURNED, Reasons.HALTED);
            } catch (IOException e) {
                if (stopRequest.whenSoon().isDone()) {
                    return end(Outcome.RETURNED, Reasons.HALTED);
                }
                if (!host.origin().reachable()) {
                    return end(Outcome.RETURNED, "the coordinator went away during the checkout");
                }
                // The coordinator may have been away a moment ago.
                if (tries == CHECKOUT_TRIES || !buildTime.isZero()) {
                    return end(Outcome.HOST_FAULT, "cannot prepare the tree: " + Reasons.of(e));
                }
            }
        }
    }

    private BuildSite claim() throws IOException, InterruptedException {
        long began = System.nanoTime();
        try (var unused = new Interruption(stopRequest)) {
            return host.workspaces().claim(tree);
        } finally {
            checkoutTime = checkoutTime.plusNanos(System.nanoTime() - began);
        }
    }

    private Result prepare(BuildSite site) throws IOException, InterruptedException {
        if (site.readyAlready()) {
            log.note("the tree is ready in " + site.root());
            return end(Outcome.COMPLETED, null);
        }
        log.note("checking out " + name(tree.source()) + " in " + site.root()
                + site.before().map(it -> ", warm from " + name(it)).orElse(""));
        Result failure = checkOutAndBuild(site);
        if (failure != null
                && failure.outcome() != Outcome.RETURNED
                && site.before().isPresent()) {
            log.note("what the last build left may be the cause; building again from nothing");
            site.startOver();
            failure = checkOutAndBuild(site);
        }
        if (failure != null) {
            return mend(site, failure);
        }
        if (buildTime.compareTo(WORTH_FLUSHING) > 0) {
            host.processes()
                    .run(
                            Launch.of(List.of("sync", "-f", "."), site.root(), host.environment()),
                            Duration.ofMinutes(10),
                            log::line);
        }
        site.seal();
        log.note("the tree is ready");
        return end(Outcome.COMPLETED, null);
    }

    /** Null if it worked. */
    private @Nullable Result checkOutAndBuild(BuildSite site) throws IOException, InterruptedException {
        long began = System.nanoTime();
        try (var unused = new Interruption(stopRequest)) {
            site.checkOut();
        } finally {
            checkoutTime = checkoutTime.plusNanos(System.nanoTime() - began);
        }
        Build build = tree.build();
        if (build == null) {
            return null;
        }
        if (build.fetch() != null) {
            Exit fetch = command("fetch", build.fetch(), build, site);
            if (fetch.succeeded()) {
                return null;
            }
            if (fetch.killed() && !stopRequest.whenSoon().isDone()) {
                site.startOver();
                site.checkOut();
            }
        }
        Exit exit = command("build", build.command(), build, site);
        Integer code = exit.code();
        if (exit.succeeded()) {
            return site.dependencies()
                    .misplaced()
                    .map(why -> end(Outcome.HOST_FAULT, why))
                    .orElse(null);
        }
        if (stopRequest.whenSoon().isDone()) {
            return end(Outcome.RETURNED, Reasons.HALTED);
        }
        if (code == null) {
            return end(
                    Outcome.BUILD_FAILED,
                    "the build did not end within " + build.timeout().toSeconds() + " s");
        }
        Optional<String> hostFault = output.hostFault();
        if (hostFault.isEmpty() && !tree.source().dependencies().isEmpty()) {
            hostFault = output.errors().checkoutFault();
        }
        boolean hosts = hostFault.isPresent() || code == 126 || code == 127 || code == 137;
        String reason = Reasons.exited("the build", code, hostFault.orElse(output.cause()));
        return hosts
                ? end(Outcome.HOST_FAULT, reason)
                : end(Outcome.BUILD_FAILED, reason).with(output.errors().breakage());
    }

    /** Runs the tree's fixer, if it has one. The tree stays failed: the patch makes another. */
    private Result mend(BuildSite site, Result failure) throws IOException, InterruptedException {
        Repair repair = tree.repair();
        Build build = tree.build();
        Breakage broken = failure.breakage();
        if (repair == null || build == null || broken == null) {
            return failure;
        }
        if (host.fixerEnvironment() == null) {
            return end(Outcome.HOST_FAULT, "this host does not allow a fixer");
        }
        Breakage.Fix fix = new Fixing(host, repair, site, stopRequest, log)
                .run(build, environment(build, site), broken, () -> {
                    Exit exit = command("build with the patch", build.command(), build, site);
                    if (exit.killed() && stopRequest.whenSoon().isDone()) {
                        throw new InterruptedException();
                    }
                    return exit.succeeded()
                            ? Optional.empty()
                            : Optional.of(output.errors().breakage());
                });
        return end(Outcome.BUILD_FAILED, fix.note()).with(new Breakage(broken.errors(), fix));
    }

    private Map<String, String> environment(Build build, BuildSite site) {
        var environment = new HashMap<>(host.environment());
        environment.put("TMPDIR", site.tmp().toString());
        environment.put("RUNNER_TEMP", site.tmp().toString());
        String metalRoot = tree.source().metalRoot();
        if (metalRoot != null || Files.isDirectory(site.root().resolve("tt_metal"))) {
            String metal = site.root()
                    .resolve(Objects.toString(metalRoot, ""))
                    .normalize()
                    .toString();
            environment.put("TT_METAL_HOME", metal);
            environment.put("TT_METAL_RUNTIME_ROOT", metal);
        }
        environment.putAll(build.env());
        environment.put("TTFLEET_HOST", host.name());
        environment.put("TTFLEET_ATTEMPT", attempt);
        Checkout checkout = tree.source().checkout();
        if (checkout != null) {
            environment.put(
                    "TTFLEET_COMMIT", Objects.requireNonNullElse(tree.source().original(), checkout.commit()));
        }
        site.dependencies().redirect(environment);
        return environment;
    }

    private Exit command(String what, String script, Build build, BuildSite site)
            throws IOException, InterruptedException {
        if (stopRequest.whenSoon().isDone()) {
            throw new InterruptedException();
        }
        site.endedByItself(false);
        output = new BuildOutput();
        log.note(what + ": " + script.strip().replace("\n", "; "));
        Exit exit;
        try (PrintWriter copy = tree.repair() == null
                ? null
                : new PrintWriter(Fixing.buildLog(site).toFile(), StandardCharsets.UTF_8)) {
            copyForFixer = copy;
            exit = host.processes()
                    .run(
                            Launch.shell(script, site.root(), environment(build, site))
                                    .throughWrapper(),
                            build.timeout(),
                            stopRequest.whenSoon()::isDone,
                            this::line);
        }
        buildTime = buildTime.plus(exit.time());
        Integer code = exit.code();
        site.endedByItself(code != null && code < 128 && output.hostFault().isEmpty());
        log.note(what + (exit.killed() ? " was stopped" : " exited with " + exit.code()) + " after "
                + exit.time().toSeconds() + " s");
        return exit;
    }

    private void line(String line) {
        log.line(line);
        output.take(line);
        if (copyForFixer != null) {
            copyForFixer.println(line);
        }
    }

    private static String name(Source source) {
        return source.checkout() != null
                ? source.checkout().commit()
                : Objects.requireNonNull(source.hostPath()).path();
    }

    private Result end(Outcome outcome, @Nullable String reason) {
        if (reason != null) {
            log.note(reason);
        }
        return new Result(
                outcome,
                reason,
                List.of(),
                new Timings(started, checkoutTime, buildTime, Duration.ZERO),
                Compiled.UNKNOWN,
                null);
    }
}
