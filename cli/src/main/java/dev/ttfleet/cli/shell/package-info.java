/** What a command gets from the shell that started it, and gives back: variables, files, signals and an exit code. */
@NullMarked
package dev.ttfleet.cli.shell;

import org.jspecify.annotations.NullMarked;
