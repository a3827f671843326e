package dev.ttfleet.cli.terminal;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** Answers that a person types. */
public final class Keyboard {
    private Keyboard() {}

    /** Whether standard input is a terminal, and not a pipe that says yes to everything. */
    public static boolean present() {
        return Terminal.isTerminal(0);
    }

    /** Asks on standard error. Only the whole word counts, and nothing that was typed before the question. */
    public static boolean saysYes(Terminal terminal, String question) {
        try {
            System.in.readNBytes(System.in.available());
            terminal.err().print(Text.line(question) + " Type yes to go on: ");
            terminal.err().flush();
            String answer = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
            return answer != null && answer.strip().equalsIgnoreCase("yes");
        } catch (IOException e) {
            return false;
        }
    }
}
