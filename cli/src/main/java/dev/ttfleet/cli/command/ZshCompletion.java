package dev.ttfleet.cli.command;

import dev.ttfleet.common.text.ShellWord;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completion for zsh, with each command's and flag's description. Picocli writes only bash's. */
final class ZshCompletion {
    private ZshCompletion() {}

    static String of(CommandSpec root) {
        return functions(root) + "compdef " + functionOf(root) + " " + root.name() + "\n";
    }

    private static String functions(CommandSpec command) {
        var arguments = new ArrayList<String>();
        command.options().stream().filter(it -> !it.hidden()).forEach(option -> arguments.addAll(flags(option)));
        List<CommandSpec> children = command.subcommands().values().stream()
                .map(it -> it.getCommandSpec())
                .toList();
        if (children.isEmpty()) {
            command.positionalParameters().forEach(it -> arguments.add((it.isMultiValue() ? "*" : "") + value(it)));
            return "%s() {\n  _arguments -S %s\n}\n".formatted(functionOf(command), words(arguments));
        }
        List<String> names = children.stream()
                .map(it -> it.name() + ":" + String.join(" ", it.usageMessage().header()))
                .toList();
        return children.stream().map(ZshCompletion::functions).collect(Collectors.joining())
                + """
                %1$s() {
                  local context state state_descr line
                  local -A opt_args
                  local -a subcommands=(%2$s)
                  _arguments %3$s '1: :->name' '*:: :->rest' && return
                  case $state in
                    name) _describe command subcommands ;;
                    rest) (( $+functions[%1$s_$words[1]] )) && %1$s_$words[1] ;;
                  esac
                }
                """.formatted(functionOf(command), words(names), words(arguments));
    }

    private static List<String> flags(OptionSpec option) {
        String description = escaped(String.join(" ", option.description()));
        boolean takesValue = option.arity().max() > 0;
        return Stream.of(option.names())
                .map(name ->
                        (option.isMultiValue() ? "*" : "") + name + (takesValue && name.startsWith("--") ? "=" : "")
                                + "[" + description + "]" + (takesValue ? value(option) : ""))
                .toList();
    }

    private static String value(ArgSpec argument) {
        Iterable<String> choices = argument.completionCandidates();
        String action = choices != null
                ? "(" + String.join(" ", choices).toLowerCase(Locale.ROOT) + ")"
                : List.of(argument.auxiliaryTypes()).contains(Path.class)
                                || argument.paramLabel().matches(".*(FILE|DIR|yaml).*")
                        ? "_files"
                        : " ";
        return ":" + escaped(argument.paramLabel()) + ":" + action;
    }

    private static String escaped(String text) {
        return text.replaceAll("\\s+", " ").replaceAll("[\\\\\\[\\]:]", "\\\\$0");
    }

    private static String words(List<String> words) {
        return words.stream().map(ShellWord::of).collect(Collectors.joining(" \\\n    "));
    }

    private static String functionOf(CommandSpec command) {
        return "_" + command.qualifiedName("_");
    }
}
