/** The superclasses of all commands: their surroundings, the connection flags, and the printing of replies. */
@NullMarked
package dev.ttfleet.cli.command.base;

import org.jspecify.annotations.NullMarked;
