package dev.ttfleet.common.thread;

import java.util.concurrent.ThreadFactory;

/** Makes threads that never keep the process alive. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String name) {
        return task -> {
            var thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
