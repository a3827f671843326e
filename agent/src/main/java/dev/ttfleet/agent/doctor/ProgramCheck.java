package dev.ttfleet.agent.doctor;

import dev.ttfleet.agent.board.reset.Tools;
import dev.ttfleet.agent.board.reset.Version;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether the host has the programs that every job needs. */
final class ProgramCheck {
    private static final Diagnosis.Subject PROGRAMS = new Diagnosis.Subject("programs");

    /** An older one silently ignores the settings that the agent gives it through the environment. */
    private static final Version LEAST_GIT = new Version(2, 32, 0);

    private ProgramCheck() {}

    static Diagnosis of(Tools tools) {
        List<String> missing =
                Stream.of("bash", "git").filter(it -> tools.find(it).isEmpty()).toList();
        if (!missing.isEmpty()) {
            return PROGRAMS.fault(
                    "not on PATH: " + String.join(", ", missing), "sudo apt install " + String.join(" ", missing));
        }
        return judge(tools.find("git")
                .flatMap(git -> tools.ask(List.of(git.toString(), "--version")))
                .orElse(""));
    }

    /** {@code line} is what {@code git --version} printed; empty if it failed. */
    static Diagnosis judge(String line) {
        Optional<Version> git = Version.parse(line.replaceFirst("^git version ", ""));
        String mend = "put git " + LEAST_GIT + " or newer first on the agent's PATH";
        if (git.isEmpty()) {
            return PROGRAMS.unknown("git --version gave no version", mend);
        }
        return git.get().atLeast(LEAST_GIT)
                ? PROGRAMS.ok("bash and git " + git.get() + " are on PATH")
                : PROGRAMS.fault("git " + git.get() + " is too old", mend);
    }
}
