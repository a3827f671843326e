/**
 * The commands, one to a file. A new one is a subclass of {@code Subcommand} or {@code ClientCommand}, and a line in
 * {@link dev.ttfleet.cli.command.Ttfleet}.
 */
@NullMarked
package dev.ttfleet.cli.command;

import org.jspecify.annotations.NullMarked;
