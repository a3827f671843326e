package dev.ttfleet.cli.command;

import dev.ttfleet.cli.shell.ExitCode;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.cli.terminal.Terminal;
import dev.ttfleet.common.http.RefusedException;
import dev.ttfleet.common.text.Nearest;
import dev.ttfleet.common.yaml.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.CompletionException;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what went wrong into a line or two and an exit code. Only a bug gets a stack trace. */
final class Faults implements CommandLine.IParameterExceptionHandler, CommandLine.IExecutionExceptionHandler {
    private static final Set<Integer> CALLERS_FAULT = Set.of(400, 404, 413, 422);

    private final Terminal terminal;

    Faults(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public int handleParseException(ParameterException fault, String[] arguments) {
        CommandLine command = fault.getCommandLine();
        String message = fault instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getUnmatched().isEmpty()
                ? unknown(unmatched.getUnmatched().get(0), command)
                : String.valueOf(fault.getMessage());
        return fail(message + "\nSee '" + command.getCommandSpec().qualifiedName() + " --help'.", ExitCode.BAD_USAGE);
    }

    private static String unknown(String word, CommandLine command) {
        if (word.startsWith("-")) {
            String flag = word.replaceFirst("=.*", "");
            return flag + " is not a flag of this command"
                    + Nearest.to(flag, command.getCommandSpec().optionsMap().keySet())
                            .map(near -> "; did you mean " + near + "?")
                            .orElse("");
        }
        Set<String> commands = command.getSubcommands().keySet();
        return commands.isEmpty()
                ? "'" + word + "' is one argument too many"
                : "'" + word + "' is not a command; " + Nearest.hint(word, commands);
    }

    @Override
    public int handleExecutionException(Exception thrown, CommandLine command, ParseResult parsed) {
        Throwable fault = thrown;
        while ((fault instanceof UncheckedIOException || fault instanceof CompletionException)
                && fault.getCause() != null) {
            fault = fault.getCause();
        }
        if (fault instanceof BadInputException
                || (fault instanceof RefusedException refused && CALLERS_FAULT.contains(refused.status()))) {
            return fail(String.valueOf(fault.getMessage()), ExitCode.BAD_USAGE);
        }
        if (fault instanceof IOException io) {
            return fail(UserFiles.describe(io), ExitCode.NOT_DONE);
        }
        thrown.printStackTrace(terminal.err());
        return fail("this is a bug in ttfleet; please report it with the lines above", ExitCode.NOT_DONE);
    }

    private int fail(String message, int exitCode) {
        terminal.note("ttfleet: " + message);
        return exitCode;
    }
}
