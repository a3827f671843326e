package dev.ttfleet.agent.process;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Starts a program as the leader of a new session, with no input and with its standard error in its output. Java cannot ask for a
 * session, so the program is started through {@code setsid}.
 */
final class Sessions {
    static {
        // The default starts each command through jspawnhelper, which fails once the JDK's package is upgraded
        // under a running agent. Java 25 deprecates the alternative.
        if (Runtime.version().feature() < 25) {
            System.getProperties().putIfAbsent("jdk.lang.Process.launchMechanism", "VFORK");
        }
    }

    static final String SETSID = Stream.of("/usr/bin/setsid", "/bin/setsid")
            .filter(it -> new File(it).canExecute())
            .findFirst()
            .orElse("setsid");

    /**
     * Before Java 20 a child inherits the JVM's blocked SIGQUIT, the signal with which users get a hung test's core. The {@code env} of
     * coreutils 8.31 and newer can unblock it.
     */
    private static final List<String> UNBLOCK_QUIT = List.of("/usr/bin/env", "--default-signal=QUIT");

    private static final boolean UNBLOCKS_QUIT = Runtime.version().feature() < 20 && works(UNBLOCK_QUIT);

    private Sessions() {}

    /** A program that cannot be found exits with 127, and one that cannot be run with 126. */
    static Process start(List<String> command, Path folder, Map<String, String> environment) throws IOException {
        var words = new ArrayList<String>(UNBLOCKS_QUIT ? UNBLOCK_QUIT : List.of());
        words.add(SETSID);
        words.addAll(command);
        var builder = new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder.start();
    }

    private static boolean works(List<String> command) {
        try {
            return new ProcessBuilder(command)
                            .redirectOutput(Redirect.DISCARD)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException e) {
            return false;
        }
    }
}
