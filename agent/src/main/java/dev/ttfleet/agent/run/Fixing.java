package dev.ttfleet.agent.run;

import static dev.ttfleet.common.text.ShellWord.quoted;

import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.log.Secrets;
import dev.ttfleet.agent.process.Exit;
import dev.ttfleet.agent.process.Launch;
import dev.ttfleet.agent.workspace.BuildSite;
import dev.ttfleet.agent.workspace.Changes;
import dev.ttfleet.agent.workspace.Dependencies;
import dev.ttfleet.common.work.Breakage;
import dev.ttfleet.common.work.Build;
import dev.ttfleet.common.work.Repair;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** One run of a fixer, in a folder whose build has just failed. */
final class Fixing {
    private static final int MAX_PATCH = 512 << 10;

    private static final String START = """
            __ttfleet=("$@"); set --
            eval "${__ttfleet[0]}" || exit
            builtin cd -- "${__ttfleet[2]}" || exit
            eval "${__ttfleet[1]}"
            """;

    /** Builds again, and says what is still wrong. */
    interface Rebuild {
        Optional<Breakage> run() throws IOException, InterruptedException;
    }

    private final RunContext host;
    private final Repair repair;
    private final BuildSite site;
    private final StopRequest stopRequest;
    private final Log log;
    private final Map<String, String> secrets;
    private Duration time = Duration.ZERO;

    Fixing(RunContext host, Repair repair, BuildSite site, StopRequest stopRequest, Log log) {
        this.host = host;
        this.repair = repair;
        this.site = site;
        this.stopRequest = stopRequest;
        this.log = log;
        this.secrets = Objects.requireNonNull(host.fixerEnvironment());
    }

    /** Where the fixer reads the failed build's output. */
    static Path buildLog(BuildSite site) {
        return site.tmp().resolve("ttfleet-build.log");
    }

    /** Throws {@link InterruptedException} if it is halted before the fixer is done. */
    Breakage.Fix run(Build build, Map<String, String> buildEnvironment, Breakage broken, Rebuild rebuild)
            throws IOException, InterruptedException {
        Path holder = site.root().resolve(repair.site().holder());
        Dependencies dependencies = site.dependencies();
        if (!dependencies.isCheckout(holder)) {
            return nothing("was not started: the build failed before it made a checkout at "
                    + repair.site().holder());
        }
        dependencies.fetchInto(holder, repair.reference());
        var changes = new Changes(holder, repair.site(), site.tmp().resolve("ttfleet-index"));
        log.note("fixer: starting in " + holder);
        Exit exit = host.processes()
                .run(
                        launch(holder, build, buildEnvironment),
                        repair.timeout(),
                        stopRequest.whenSoon()::isDone,
                        log::line);
        time = exit.time();
        if (exit.killed() && stopRequest.whenSoon().isDone()) {
            throw new InterruptedException();
        }
        if (!exit.succeeded()) {
            return nothing(
                    exit.killed()
                            ? "did not end within " + repair.timeout().toSeconds() + " s"
                            : "exited with " + exit.code());
        }
        if (changes.restorePin()) {
            log.note("the fixer moved the pin; its edits to " + repair.site().pinFile() + " are dropped");
        }
        dependencies.cleanBelow(holder.resolve(repair.site().dependency()));
        return judge(changes.patch(), broken, rebuild);
    }

    private Breakage.Fix judge(byte[] diff, Breakage broken, Rebuild rebuild) throws IOException {
        String patch = new String(diff, StandardCharsets.UTF_8);
        if (diff.length == 0) {
            return nothing("changed nothing outside the dependency and its pin");
        }
        if (diff.length > MAX_PATCH) {
            return nothing("made a patch above the limit of " + (MAX_PATCH >> 10)
                    + " KiB; are the build's outputs in .gitignore?");
        }
        // A patch travels and is stored as text, so any other bytes would come back changed.
        if (!Arrays.equals(diff, patch.getBytes(StandardCharsets.UTF_8))) {
            return nothing(
                    "made a patch that is not UTF-8 text; a line that it changed, or one nearby, has another encoding");
        }
        var hidden = new Secrets();
        secrets.values().forEach(hidden::add);
        if (hidden.foundIn(patch)) {
            return nothing("wrote a value of fixer_env into a file");
        }
        try {
            Optional<Breakage> left = rebuild.run();
            if (left.isPresent() && left.get().signature().equals(broken.signature())) {
                return nothing("left the build with the same errors");
            }
            return new Breakage.Fix(
                    patch,
                    left.isEmpty() ? "the fixer mended the build" : "the fixer mended these errors, and others remain",
                    time);
        } catch (InterruptedException halted) {
            // The patch was dear, and whoever uses it builds it anyway.
            return new Breakage.Fix(patch, "the fixer made a patch, which was not built", time);
        }
    }

    private Launch launch(Path holder, Build build, Map<String, String> buildEnvironment) throws IOException {
        Path script = site.tmp().resolve("ttfleet-rebuild");
        Files.writeString(
                script,
                "#!/usr/bin/env bash\n"
                        + secrets.keySet().stream()
                                .filter(name -> !buildEnvironment.containsKey(name))
                                .map(name -> "unset " + quoted(name) + "\n")
                                .collect(Collectors.joining())
                        + "cd " + quoted(site.root().toString()) + " && exec bash -c " + quoted(build.command())
                        + "\n");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwxr-xr-x"));
        var environment = new HashMap<>(buildEnvironment);
        environment.putAll(secrets);
        environment.put("TTFLEET_BUILD_LOG", buildLog(site).toString());
        environment.put("TTFLEET_FIX_REF", repair.reference().commit());
        environment.put("TTFLEET_COMMIT", repair.site().commit());
        environment.put("TTFLEET_DEPENDENCY", repair.site().dependency());
        environment.put("TTFLEET_REBUILD", script.toString());
        return Launch.of(
                        List.of(
                                "bash",
                                "-c",
                                START,
                                "bash",
                                Objects.requireNonNullElse(repair.setup(), ""),
                                repair.command(),
                                holder.toString()),
                        site.root(),
                        environment)
                .throughWrapper();
    }

    private Breakage.Fix nothing(String why) {
        return new Breakage.Fix(null, "the fixer " + why, time);
    }
}
