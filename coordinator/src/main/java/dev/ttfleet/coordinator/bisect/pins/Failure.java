package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.work.Breakage;
import dev.ttfleet.common.work.Result;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A step that did not build, or a call for the fixer.
 *
 * @param attempt names the log; empty if it never reached a host
 */
public record Failure(String commit, BuildStep step, String attempt, Result result) {
    /** Empty if the build said nothing, as when it ran out of time. */
    public String signature() {
        Breakage broken = result.breakage();
        return broken == null ? "" : broken.signature();
    }

    public Optional<Breakage.Fix> fix() {
        return Optional.ofNullable(result.breakage()).map(Breakage::fix);
    }

    List<String> errors() {
        Breakage broken = result.breakage();
        return broken == null ? List.of() : broken.errors();
    }

    Recipe recipe() {
        return Objects.requireNonNull(step.recipe());
    }
}
