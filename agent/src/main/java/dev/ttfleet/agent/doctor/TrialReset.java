package dev.ttfleet.agent.doctor;

import dev.ttfleet.agent.board.reset.IdleHost;
import dev.ttfleet.agent.board.reset.IdleHost.Trace;
import dev.ttfleet.agent.board.state.Card;
import dev.ttfleet.agent.config.AgentConfig;
import dev.ttfleet.agent.log.Log;
import dev.ttfleet.common.text.Nouns;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One reset of one group, as an agent does it: whether it works, how long it takes, and whether it spreads. */
final class TrialReset {
    private static final Diagnosis.Subject RESET = new Diagnosis.Subject("reset");
    private static final Diagnosis.Subject CONFINED = new Diagnosis.Subject("reset-confined");

    private final AgentConfig.Resets rules;
    private final IdleHost host;
    private final List<Card> group;
    private final boolean arm;
    private final Consumer<Diagnosis> out;

    TrialReset(AgentConfig.Resets rules, IdleHost host, List<Card> group, boolean arm, Consumer<Diagnosis> out) {
        this.rules = rules;
        this.host = host;
        this.group = group;
        this.arm = arm;
        this.out = out;
    }

    void run(Doctor.Consent consent, Consumer<String> lines) throws IdleHost.BusyException {
        String boards = group.stream().map(Card::id).collect(Collectors.joining(", "));
        Optional<String> refusal = arm && rules.command() == null
                ? Optional.of("tt-smi cannot reset cards on an ARM host")
                : consent.refusal("Reset " + boards + "? A reset can freeze the host, and may reach its other cards.");
        if (refusal.isPresent()) {
            out.accept(RESET.skipped(refusal.get()));
            return;
        }
        Map<String, Trace> before = host.traces();
        long began = System.nanoTime();
        Map<String, String> failures = host.reset(group, new Log() {
            @Override
            public void line(String text) {
                lines.accept(text);
            }

            @Override
            public void close() {}
        });
        Duration time = Duration.ofNanos(System.nanoTime() - began);
        Map<String, Trace> after = host.traces();
        Map<Boolean, List<String>> restarted = before.keySet().stream()
                .filter(pci -> !after.containsKey(pci)
                        || after.get(pci).restartedSince(Objects.requireNonNull(before.get(pci))))
                .collect(Collectors.partitioningBy(this::targeted));
        boolean shows = !Objects.requireNonNull(restarted.get(true)).isEmpty();
        failures.forEach(
                (board, why) -> out.accept(
                        RESET.fault(
                                "board " + board + ": " + why,
                                "power-cycle the host; if resets go on failing, update the card's firmware and tt-smi, or set reset_command")));
        if (failures.isEmpty()) {
            out.accept(verified(boards, time, shows));
        }
        out.accept(spread(
                Objects.requireNonNull(restarted.get(false)),
                before.keySet().stream().filter(pci -> !targeted(pci)).count(),
                shows));
    }

    private boolean targeted(String pci) {
        return group.stream().anyMatch(card -> card.pci().contains(pci));
    }

    private Diagnosis verified(String boards, Duration time, boolean shows) {
        String text =
                String.format(Locale.ROOT, "%s came back and verified in %.1f s", boards, time.toMillis() / 1000.0);
        if (!shows) {
            return RESET.warning(
                    text
                            + ", but no heartbeat began anew and no node moved; tt-smi also exits with 0 when it does nothing",
                    "see whether sudo dmesg shows the reset, and set a health_check");
        }
        return time.multipliedBy(2).compareTo(rules.timeout()) > 0
                ? RESET.warning(
                        text + ", over half of reset_timeout", "raise reset_timeout: a reset that is killed has failed")
                : RESET.ok(text);
    }

    private static Diagnosis spread(List<String> disturbed, long others, boolean shows) {
        if (!disturbed.isEmpty()) {
            return CONFINED.fault(
                    "the reset also reached " + String.join(", ", disturbed),
                    "use reset_groups: host, or list those boards in one group");
        }
        if (others == 0) {
            return CONFINED.skipped("the host is one reset group");
        }
        return shows
                ? CONFINED.ok(Nouns.count(others, "other chip") + " showed no sign of it")
                : CONFINED.unknown(
                        "the reset left no sign on its own target, so none on the others proves nothing",
                        "use reset_groups: host");
    }
}
