package dev.ttfleet.agent.process;

import com.sun.jna.LastErrorException;
import com.sun.jna.Memory;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that {@code posix_spawn} started in a session of its own, with no input and one pipe for all its output. */
final class Spawned extends Process {
    private static final int SIGTERM = 15;

    private final int pid;
    private final InputStream output;
    private final CountDownLatch ended = new CountDownLatch(1);
    private int code;

    private Spawned(int pid, InputStream output) {
        this.pid = pid;
        this.output = output;
    }

    /** Empty if it could not be started, and then nothing of it has run. No text may hold a NUL. */
    static Optional<Process> start(
            Path program, List<String> command, Path folder, Map<String, String> environment, Executor reapers) {
        int[] pipe = new int[2];
        if (Libc.pipe2(pipe, Libc.O_CLOEXEC) != 0) {
            return Optional.empty();
        }
        int pid = spawn(program, command, folder, environment, pipe[1]);
        Libc.close(pipe[1]);
        if (pid < 0) {
            Libc.close(pipe[0]);
            return Optional.empty();
        }
        var process = new Spawned(pid, new PipeInput(pipe[0]));
        reapers.execute(process::reap);
        return Optional.of(process);
    }

    private static int spawn(
            Path program, List<String> command, Path folder, Map<String, String> environment, int output) {
        try (var paths = new CStrings(List.of(program.toString(), folder.toString(), "/dev/null"));
                var arguments = new CStrings(command);
                var variables = new CStrings(environment.entrySet().stream()
                        .map(it -> it.getKey() + "=" + it.getValue())
                        .toList());
                var actions = new Memory(Libc.OPAQUE_BYTES);
                var attributes = new Memory(Libc.OPAQUE_BYTES)) {
            int[] pid = new int[1];
            Libc.posix_spawn_file_actions_init(actions);
            Libc.posix_spawnattr_init(attributes);
            // The JVM's threads block SIGQUIT, with which users get a hung test's core.
            boolean started = Libc.posix_spawnattr_setsigmask(attributes, new byte[Libc.OPAQUE_BYTES]) == 0
                    && Libc.posix_spawnattr_setflags(
                                    attributes, (short) (Libc.POSIX_SPAWN_SETSID | Libc.POSIX_SPAWN_SETSIGMASK))
                            == 0
                    && Libc.posix_spawn_file_actions_adddup2(actions, output, 1) == 0
                    && Libc.posix_spawn_file_actions_adddup2(actions, output, 2) == 0
                    && Libc.posix_spawn_file_actions_addopen(actions, 0, paths.get(2), Libc.O_RDONLY, 0) == 0
                    && Libc.posix_spawn_file_actions_addclosefrom_np(actions, 3) == 0
                    && Libc.posix_spawn_file_actions_addchdir_np(actions, paths.get(1)) == 0
                    && Libc.posix_spawn(pid, paths.get(0), actions, attributes, arguments.array(), variables.array())
                            == 0;
            Libc.posix_spawnattr_destroy(attributes);
            Libc.posix_spawn_file_actions_destroy(actions);
            return started ? pid[0] : -1;
        }
    }

    private void reap() {
        code = awaitCode();
        ended.countDown();
    }

    /** As a shell gives it: 128 and the signal's number for a process that a signal ended. */
    private int awaitCode() {
        int[] status = new int[1];
        while (true) {
            try {
                Libc.waitpid(pid, status, 0);
                int signal = status[0] & 0x7f;
                return signal == 0 ? (status[0] >> 8) & 0xff : 128 + signal;
            } catch (LastErrorException e) {
                if (e.getErrorCode() != Libc.EINTR) {
                    // An end that nobody saw must not count as a pass.
                    return 255;
                }
            }
        }
    }

    @Override
    public long pid() {
        return pid;
    }

    @Override
    public Stream<ProcessHandle> descendants() {
        // Once it is reaped, its number may be another's.
        return ProcessHandle.of(pid).filter(it -> isAlive()).stream().flatMap(ProcessHandle::descendants);
    }

    @Override
    public InputStream getInputStream() {
        return output;
    }

    @Override
    public InputStream getErrorStream() {
        return InputStream.nullInputStream();
    }

    @Override
    public OutputStream getOutputStream() {
        return OutputStream.nullOutputStream();
    }

    @Override
    public boolean isAlive() {
        return ended.getCount() > 0;
    }

    @Override
    public int waitFor() throws InterruptedException {
        ended.await();
        return code;
    }

    @Override
    public boolean waitFor(long limit, TimeUnit unit) throws InterruptedException {
        return !isAlive() || ended.await(limit, unit);
    }

    @Override
    public int exitValue() {
        if (isAlive()) {
            throw new IllegalThreadStateException("process " + pid + " has not ended");
        }
        return code;
    }

    @Override
    public void destroy() {
        if (isAlive()) {
            Libc.kill(pid, SIGTERM);
        }
    }
}
