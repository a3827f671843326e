package dev.ttfleet.agent.process;

import com.sun.jna.Platform;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts a program as the leader of a new session, with no input and with its standard error in its output. Java cannot ask
 * for a session, so it calls the C library, and where that fails goes through the program {@code setsid}. That way costs
 * a second program's start and a walk through the agent's open files, which is a fifth of a short unit.
 */
final class Sessions {
    static final String SETSID = Stream.of("/usr/bin/setsid", "/bin/setsid")
            .filter(it -> new File(it).canExecute())
            .findFirst()
            .orElse("setsid");

    private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);
    private static final Redirect NO_INPUT = Redirect.from(new File("/dev/null"));

    static {
        // The default starts each command through jspawnhelper. That costs a millisecond, and fails once the JDK's
        // package is upgraded under a running agent. Java 25 deprecates the alternative.
        if (Runtime.version().feature() < 25) {
            System.getProperties().putIfAbsent("jdk.lang.Process.launchMechanism", "VFORK");
        }
    }

    private final Executor reapers;
    private final boolean direct;

    Sessions(Executor reapers, boolean direct) {
        this.reapers = reapers;
        this.direct = direct;
    }

    /** Whether this host's C library has the calls, and can be reached. */
    static boolean canBeDirect() {
        try {
            Libc.link();
            return Platform.isLinux() && Platform.is64Bit();
        } catch (LinkageError e) {
            LOG.info("Commands start through setsid, which is a little slower: {}", e.getMessage());
            return false;
        }
    }

    /** A program that cannot be found exits with 127, and one that cannot be run with 126. */
    Process start(List<String> command, Path folder, Map<String, String> environment) throws IOException {
        if (direct && command.stream().noneMatch(it -> it.contains("\0"))) {
            Optional<Process> spawned = locate(command.get(0), environment.getOrDefault("PATH", ""))
                    .flatMap(program -> Spawned.start(program, command, folder, environment, reapers));
            if (spawned.isPresent()) {
                return spawned.get();
            }
        }
        // Whatever is amiss, this way says it as a shell would.
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of(SETSID), command.stream()).toList())
                .directory(folder.toFile())
                .redirectInput(NO_INPUT)
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder.start();
    }

    /** Empty too where the answer depends on the command's folder. */
    private static Optional<Path> locate(String name, String searchPath) {
        if (name.contains("/")) {
            return Optional.of(Path.of(name));
        }
        return Stream.of(searchPath.split(":", -1))
                .takeWhile(it -> it.startsWith("/"))
                .map(it -> new File(it, name))
                .filter(File::canExecute)
                .findFirst()
                .map(File::toPath);
    }
}
