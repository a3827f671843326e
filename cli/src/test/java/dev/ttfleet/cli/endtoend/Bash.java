package dev.ttfleet.cli.endtoend;

import dev.ttfleet.cli.command.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs scripts in a folder, as a user would who has neither the checkout's jars nor settings for ttfleet. */
record Bash(Path folder, Map<String, String> variables) {
    Ran run(String script) throws IOException {
        Path out = Files.createTempFile(folder, ".bash", ".out");
        Path err = Files.createTempFile(folder, ".bash", ".err");
        var builder = new ProcessBuilder("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
                .directory(folder.toFile())
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeAll(List.of("TTFLEET_LIB", "TTFLEET_SERVER", "TTFLEET_TOKEN"));
        builder.environment().putAll(Launched.homeIn(folder));
        builder.environment().putAll(variables);
        Process process = builder.start();
        try {
            Fleet.eventually("the end of: " + script).until(() -> !process.isAlive());
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        return new Ran(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    /** The output of a script that must succeed. */
    String out(String script) throws IOException {
        return run(script).exited(0).out();
    }
}
