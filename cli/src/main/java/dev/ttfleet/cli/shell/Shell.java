package dev.ttfleet.cli.shell;

import dev.ttfleet.cli.terminal.Terminal;
import java.util.function.Supplier;

/**
 * A command's surroundings.
 *
 * @param signals takes over Ctrl-C and SIGTERM, which until then end the process
 */
public record Shell(Terminal terminal, Environment environment, Supplier<StopSignal> signals) {}
