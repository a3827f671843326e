package dev.ttfleet.agent.process;

import dev.ttfleet.common.text.Resource;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A small shell that holds the far end of a pipe from the agent, and kills all of the agent's commands when the pipe
 * closes. It also signals process groups, which Java cannot. One serves every command, so a command costs no extra fork.
 */
final class Lifeline implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lifeline.class);

    private final ProcessBuilder builder;
    private final Set<Long> groups = new HashSet<>();
    private Process shell;
    private boolean closed;

    Lifeline(String setsid, String markPrefix) throws IOException {
        String script = Resource.text(Lifeline.class, "lifeline.sh");
        builder = new ProcessBuilder(setsid, "bash", "-c", script, "ttfleet-lifeline", markPrefix)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD);
        builder.environment().keySet().retainAll(Set.of("PATH"));
        shell = builder.start();
    }

    synchronized void watch(long group) {
        groups.add(group);
        tell("watch", group);
    }

    synchronized void terminate(long group) {
        tell("term", group);
    }

    synchronized void kill(long group) {
        if (groups.remove(group)) {
            tell("kill", group);
        }
    }

    private void tell(String verb, long group) {
        if (closed) {
            return;
        }
        try {
            write(verb, group);
        } catch (IOException gone) {
            try {
                shell = builder.start();
                for (long watched : groups) {
                    write("watch", watched);
                }
                write(verb, group);
            } catch (IOException e) {
                LOG.warn("Cannot start the shell that ends tests when the agent dies: {}", e.getMessage());
            }
        }
    }

    private void write(String verb, long group) throws IOException {
        OutputStream pipe = shell.getOutputStream();
        pipe.write((verb + " " + group + "\n").getBytes(StandardCharsets.US_ASCII));
        pipe.flush();
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            shell.getOutputStream().close();
            shell.waitFor(5, TimeUnit.SECONDS);
        } catch (IOException e) {
            LOG.debug("The lifeline was gone already", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
