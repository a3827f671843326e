package dev.ttfleet.agent.doctor;

import dev.ttfleet.agent.board.reset.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether this host's clock agrees with the coordinator's, and will go on doing so. */
final class ClockCheck {
    private static final Diagnosis.Subject CLOCK = new Diagnosis.Subject("clock");
    private static final Duration NOTICEABLE = Duration.ofSeconds(2);
    private static final Duration MISLEADING = Duration.ofMinutes(1);
    private static final String MEND = "sudo timedatectl set-ntp true, here and on the coordinator's host";

    private ClockCheck() {}

    /** {@code skew} is how far this host is ahead of the coordinator; null if that was not reached. */
    static Diagnosis of(@Nullable Duration skew, Path systemRoot, Tools tools) {
        Optional<String> synchronised = Files.isDirectory(systemRoot.resolve("run/systemd/system"))
                ? tools.ask(List.of("timedatectl", "show", "--property=NTPSynchronized", "--value"))
                : Optional.empty();
        return judge(skew, synchronised.orElse(""));
    }

    /** {@code synchronised} is yes, no, or empty if that is not known. */
    static Diagnosis judge(@Nullable Duration skew, String synchronised) {
        if (skew != null && skew.abs().compareTo(NOTICEABLE) > 0) {
            String text = skew.abs().toSeconds() + " s " + (skew.isNegative() ? "behind" : "ahead of")
                    + " the coordinator's, so logs and timelines will be out of order";
            return skew.abs().compareTo(MISLEADING) > 0 ? CLOCK.fault(text, MEND) : CLOCK.warning(text, MEND);
        }
        if (synchronised.equals("no")) {
            return CLOCK.warning("no time server keeps it right", MEND);
        }
        if (skew != null) {
            return CLOCK.ok("within " + NOTICEABLE.toSeconds() + " s of the coordinator's");
        }
        return synchronised.equals("yes")
                ? CLOCK.ok("a time server keeps it right")
                : CLOCK.skipped("there is no coordinator to compare it with, and no systemd to ask");
    }
}
