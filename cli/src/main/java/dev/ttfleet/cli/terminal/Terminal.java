package dev.ttfleet.cli.terminal;

import dev.ttfleet.common.json.Json;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where a command prints, always in UTF-8.
 *
 * @param interactive whether {@code out} is a screen on which a line can be drawn again
 */
public record Terminal(PrintStream out, PrintStream err, boolean interactive) {
    public static Terminal ofThisProcess() {
        return new Terminal(utf8(FileDescriptor.out), utf8(FileDescriptor.err), outputIsScreen());
    }

    private static PrintStream utf8(FileDescriptor descriptor) {
        return new PrintStream(new FileOutputStream(descriptor), true, StandardCharsets.UTF_8);
    }

    /** {@link System#console} would also ask for a terminal on standard input. */
    private static boolean outputIsScreen() {
        return isTerminal(1) && !"dumb".equals(System.getenv("TERM"));
    }

    static boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException e) {
            return false;
        }
    }

    /** Prints a command's data. */
    public void say(String text) {
        out.println(Text.lines(text));
    }

    /** Prints a hint, a warning or an error, which a pipe does not get. */
    public void note(String text) {
        err.println(Text.lines(text));
    }

    /** Prints a record or a JSON tree. */
    public void json(Object value) {
        out.println(Json.mapper().valueToTree(value).toPrettyString());
    }

    /** Passes on a log or a report: byte for byte to a pipe, and without its terminal escapes to a screen. */
    public void copy(InputStream content) throws IOException {
        if (interactive) {
            var lines = new BufferedReader(new InputStreamReader(content, StandardCharsets.UTF_8));
            lines.lines().forEach(this::say);
            return;
        }
        byte[] buffer = new byte[1 << 16];
        int length;
        // An error is a reader that has had enough, as head has.
        while (!out.checkError() && (length = content.read(buffer)) >= 0) {
            out.write(buffer, 0, length);
        }
    }
}
