package dev.ttfleet.cli.local;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.FileAppender;
import ch.qos.logback.core.OutputStreamAppender;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** Keeps what a coordinator and its agents log out of the progress that the user is watching. */
final class ServiceLog {
    private ServiceLog() {}

    /** Sends this process's log to the end of a file, in the form that it had on standard error. */
    static void divertTo(Path file) {
        var context = (LoggerContext) LoggerFactory.getILoggerFactory();
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        if (root.getAppender("stderr") instanceof OutputStreamAppender<ILoggingEvent> console) {
            var appender = new FileAppender<ILoggingEvent>();
            appender.setContext(context);
            appender.setFile(file.toString());
            appender.setEncoder(console.getEncoder());
            appender.start();
            root.detachAppender(console);
            root.addAppender(appender);
        }
    }
}
