package dev.ttfleet.agent.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps the agent's ambient capabilities from builds and tests. Linux lets no process read the memory, variables or
 * open files of one that has a capability more, so the service gives the agent a harmless one to guard its token with.
 */
final class Capabilities {
    private static final List<String> DROP = List.of("/usr/bin/setpriv", "--ambient-caps=-all", "--");

    private final boolean held;

    Capabilities() throws IOException {
        held = Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1).stream()
                .anyMatch(line -> line.matches("CapAmb:\\s*0*[1-9a-f].*"));
    }

    List<String> droppedFor(List<String> command) {
        return held ? Stream.concat(DROP.stream(), command.stream()).toList() : command;
    }
}
