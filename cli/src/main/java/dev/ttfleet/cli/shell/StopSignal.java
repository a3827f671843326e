package dev.ttfleet.cli.shell;

import dev.ttfleet.common.thread.SteadyClock;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A request to stop in good order. */
public final class StopSignal {
    /** Tools such as timeout signal a process and then its group, which is one request. */
    private static final Duration ECHO = Duration.ofSeconds(1);

    private final CountDownLatch first = new CountDownLatch(1);
    private Instant firstAt = Instant.EPOCH;

    /** Takes over SIGINT, SIGTERM and SIGHUP. The first asks to stop; a second ends the process at once. */
    public static StopSignal listen() {
        var stop = new StopSignal();
        try {
            // By reflection, as javac's warning about these classes cannot be turned off. A shutdown hook could
            // neither see a second signal nor choose the exit code.
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object proxy = Proxy.newProxyInstance(
                    StopSignal.class.getClassLoader(), new Class<?>[] {handler}, (self, method, arguments) -> {
                        stop.onSignal();
                        return null;
                    });
            for (String name : List.of("INT", "TERM", "HUP")) {
                signal.getMethod("handle", signal, handler)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java cannot handle signals", e);
        }
        return stop;
    }

    private synchronized void onSignal() {
        if (!requested()) {
            firstAt = SteadyClock.SYSTEM.instant();
            request();
        } else if (SteadyClock.SYSTEM.instant().isAfter(firstAt.plus(ECHO))) {
            System.exit(ExitCode.INTERRUPTED);
        }
    }

    public void request() {
        first.countDown();
    }

    public boolean requested() {
        return first.getCount() == 0;
    }

    public void await() {
        await(Duration.ofMillis(Long.MAX_VALUE));
    }

    /** Waits for at most that long, and says whether a stop has been requested. */
    public boolean await(Duration limit) {
        try {
            return first.await(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }
}
