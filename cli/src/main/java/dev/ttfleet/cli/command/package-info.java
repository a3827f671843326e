/**
 * The root of the command line, with its error handling and shell completion. A new command is a subclass of {@code Subcommand} or
 * {@code ClientCommand} in {@code job}, {@code fleet} or {@code service}, and a line in {@link dev.ttfleet.cli.command.Ttfleet}.
 */
@NullMarked
package dev.ttfleet.cli.command;

import org.jspecify.annotations.NullMarked;
