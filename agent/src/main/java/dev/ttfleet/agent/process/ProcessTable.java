package dev.ttfleet.agent.process;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The host's processes, as /proc shows them. */
final class ProcessTable {
    private static final long SELF = ProcessHandle.current().pid();
    private static final Duration TIME_TO_DIE = Duration.ofSeconds(5);

    private ProcessTable() {}

    /** A variable as the process was started with it; null if it has none or its environment cannot be read. */
    static @Nullable String variable(long pid, String name) {
        String all = "\0" + read(pid, "environ") + "\0";
        int at = all.indexOf("\0" + name + "=");
        return at < 0 ? null : all.substring(at + name.length() + 2, all.indexOf('\0', at + 1));
    }

    static boolean environmentIsReadable(long pid) {
        return !read(pid, "environ").isEmpty();
    }

    /** The session of a process that has not exited, or -1. */
    static long session(long pid) {
        String stat = read(pid, "stat");
        // After the name, which may hold anything: state, parent, group, session. The eighteenth counts the threads.
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", 19);
        if (fields.length < 19
                || ((fields[0].equals("Z") || fields[0].equals("X")) && Integer.parseInt(fields[17]) <= 1)) {
            return -1;
        }
        return Long.parseLong(fields[3]);
    }

    /** Kills the chosen processes, and any that they fork meanwhile. Returns those that would not die. */
    static List<Long> killAll(LongPredicate chosen) {
        long deadline = System.nanoTime() + TIME_TO_DIE.toNanos();
        var dying = new HashSet<ProcessHandle>();
        for (long pause = 1; ; pause = Math.min(2 * pause, 200)) {
            for (String name : Objects.requireNonNullElse(new File("/proc").list(), new String[0])) {
                long pid = Character.isDigit(name.charAt(0)) ? Long.parseLong(name) : SELF;
                if (pid != SELF && chosen.test(pid)) {
                    // A handle remembers the start time, so a reused pid is never signalled.
                    ProcessHandle.of(pid).filter(it -> chosen.test(pid)).ifPresent(dying::add);
                }
            }
            if (dying.isEmpty()) {
                return List.of();
            }
            if (System.nanoTime() - deadline > 0) {
                return dying.stream().map(ProcessHandle::pid).sorted().toList();
            }
            dying.forEach(ProcessHandle::destroyForcibly);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
            // A dying process loses its environment before it lets go of the device.
            dying.removeIf(it -> !it.isAlive() || session(it.pid()) < 0);
        }
    }

    private static String read(long pid, String file) {
        try (InputStream in = new FileInputStream("/proc/" + pid + "/" + file)) {
            var all = new StringBuilder();
            byte[] buffer = new byte[4096];
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                all.append(new String(buffer, 0, count, StandardCharsets.ISO_8859_1));
            }
            return all.toString();
        } catch (IOException e) {
            return "";
        }
    }
}
