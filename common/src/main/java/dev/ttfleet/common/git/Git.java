package dev.ttfleet.common.git;

import dev.ttfleet.common.text.Credentials;
import dev.ttfleet.common.thread.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * The git program in one folder. It never prompts, speaks English, and ignores the variables by which a calling hook or
 * shell would point it at another repository. Immutable. An interrupt kills the command.
 *
 * <p>Put {@code --} or {@code --end-of-options} before any argument that a user wrote.
 */
public final class Git {
    /** Follows the name of a repository that was made with {@code --object-format=sha256}. */
    public static final String NOT_SHA1 = "uses SHA-256 object ids; ttfleet works only with SHA-1 repositories";

    private static final List<String> NOT_INHERITED = List.of(
            "GIT_DIR",
            "GIT_WORK_TREE",
            "GIT_IMPLICIT_WORK_TREE",
            "GIT_INDEX_FILE",
            "GIT_OBJECT_DIRECTORY",
            "GIT_ALTERNATE_OBJECT_DIRECTORIES",
            "GIT_COMMON_DIR",
            "GIT_NAMESPACE",
            "GIT_PREFIX",
            "GIT_GRAFT_FILE",
            "GIT_SHALLOW_FILE",
            "GIT_REPLACE_REF_BASE",
            "GIT_QUARANTINE_PATH",
            "GIT_CONFIG",
            "GIT_CONFIG_PARAMETERS",
            "GIT_PROTOCOL");

    private static final Map<String, String> UNATTENDED = Map.of(
            "GIT_TERMINAL_PROMPT", "0",
            "GIT_ASKPASS", "",
            "GCM_INTERACTIVE", "never",
            "SSH_ASKPASS", "false",
            "SSH_ASKPASS_REQUIRE", "force",
            "GIT_EDITOR", "true",
            "LC_ALL", "C");

    private static final ExecutorService PIPES = Executors.newCachedThreadPool(Daemons.named("git-pipe"));

    private final Path folder;
    private final Map<String, String> env;
    private final Duration timeout;
    private final byte[] input;

    private Git(Path folder, Map<String, String> env, Duration timeout, byte[] input) {
        this.folder = folder;
        this.env = env;
        this.timeout = timeout;
        this.input = input;
    }

    /** Runs in a folder that exists, for at most ten minutes a command. */
    public static Git in(Path folder) {
        return new Git(folder, Map.of(), Duration.ofMinutes(10), new byte[0]);
    }

    /** Adds variables. */
    public Git withEnv(Map<String, String> more) {
        var merged = new TreeMap<>(env);
        merged.putAll(more);
        return new Git(folder, merged, timeout, input);
    }

    public Git withTimeout(Duration limit) {
        return new Git(folder, env, limit, input);
    }

    /** Gives each command these bytes on standard input. */
    public Git withInput(byte[] bytes) {
        return new Git(folder, env, timeout, bytes.clone());
    }

    /** Runs a command for its effect. Throws {@link GitException} unless it exits with 0. */
    public void run(String... arguments) throws IOException {
        bytes(arguments);
    }

    /** For a command that is given {@code -z}. */
    public List<String> paths(String... arguments) throws IOException {
        return Stream.of(new String(bytes(arguments), StandardCharsets.UTF_8).split("\0"))
                .filter(it -> !it.isEmpty())
                .toList();
    }

    /** Standard output, without the white space at its end. Throws {@link GitException} unless git exits with 0. */
    public String text(String... arguments) throws IOException {
        return new String(bytes(arguments), StandardCharsets.UTF_8).stripTrailing();
    }

    /** Standard output. Throws {@link GitException} unless git exits with 0. */
    public byte[] bytes(String... arguments) throws IOException {
        Exit exit = attempt(arguments);
        if (!exit.ok()) {
            String why = exit.error().isEmpty() ? "exit code " + exit.code() : exit.error();
            throw new GitException(nameOf(arguments) + " failed: " + why);
        }
        return exit.output;
    }

    /** Whether a command exits with 0. */
    public boolean succeeds(String... arguments) throws IOException {
        return attempt(arguments).ok();
    }

    /** The full id of the one commit that a ref names here, if it names one. */
    public Optional<String> commit(String ref) throws IOException {
        Exit found = attempt("rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}");
        return Optional.of(found.text()).filter(id -> found.ok() && id.matches("[0-9a-f]+"));
    }

    /** Runs a command whose exit code is an answer. Throws only if it cannot start, is interrupted or runs out of time. */
    public Exit attempt(String... arguments) throws IOException {
        long deadline = System.nanoTime() + timeout.toNanos();
        Process process = start(arguments);
        try {
            Future<byte[]> output = PIPES.submit(() -> readAll(process.getInputStream()));
            Future<byte[]> error = PIPES.submit(() -> readAll(process.getErrorStream()));
            PIPES.execute(() -> feed(process));
            if (!process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                throw new TimeoutException();
            }
            return new Exit(
                    process.exitValue(),
                    output.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS),
                    error.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS));
        } catch (TimeoutException e) {
            throw new GitException(nameOf(arguments) + " did not finish within " + timeout.toSeconds() + " s");
        } catch (ExecutionException e) {
            throw new IOException("cannot read the output of " + nameOf(arguments), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(nameOf(arguments) + " was interrupted");
        } finally {
            kill(process);
            // The caller may delete the folder next, which fails while a dying git still writes to it.
            process.onExit().completeOnTimeout(process, 5, TimeUnit.SECONDS).join();
        }
    }

    /** Starts a command whose three pipes the caller serves, with no time limit. End it with {@link #kill}. */
    public Process start(String... arguments) throws IOException {
        var command =
                new ArrayList<>(List.of("git", "-c", "protocol.ext.allow=never", "-c", "protocol.fd.allow=never"));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command).directory(folder.toFile());
        NOT_INHERITED.forEach(builder.environment()::remove);
        builder.environment().putAll(UNATTENDED);
        builder.environment().putAll(env);
        try {
            return builder.start();
        } catch (IOException e) {
            throw new GitException(
                    Files.isDirectory(folder)
                            ? "cannot run git; is it installed and on the PATH? " + e.getMessage()
                            : "cannot run git in " + folder + ": there is no such folder");
        }
    }

    /** Ends a command and its children, if it still runs. SIGTERM comes first, so that git removes its lock files. */
    public static void kill(Process process) {
        if (process.isAlive()) {
            List<ProcessHandle> all = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                    .toList();
            all.forEach(ProcessHandle::destroy);
            CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS, PIPES)
                    .execute(() -> all.forEach(ProcessHandle::destroyForcibly));
        }
    }

    private void feed(Process process) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(input);
        } catch (IOException expected) {
            // Git stopped reading; its exit code tells why.
        }
    }

    private static byte[] readAll(InputStream pipe) throws IOException {
        try (pipe) {
            return pipe.readAllBytes();
        }
    }

    /** The subcommand alone, since other arguments may hold secrets. */
    private static String nameOf(String... arguments) {
        return Arrays.stream(arguments)
                .filter(it -> it.matches("[a-z][a-z-]*"))
                .findFirst()
                .map(it -> "git " + it)
                .orElse("git");
    }

    /** How a command ended. */
    public static final class Exit {
        private final int code;
        private final byte[] output;
        private final String error;

        private Exit(int code, byte[] output, byte[] error) {
            this.code = code;
            this.output = output;
            String said =
                    Credentials.strip(new String(error, StandardCharsets.UTF_8)).strip();
            this.error = said.substring(Math.max(0, said.length() - 2000));
        }

        public int code() {
            return code;
        }

        public boolean ok() {
            return code == 0;
        }

        /** Standard output, without the white space at its end. */
        public String text() {
            return new String(output, StandardCharsets.UTF_8).stripTrailing();
        }

        /** The end of standard error, with no credentials. */
        public String error() {
            return error;
        }
    }
}
