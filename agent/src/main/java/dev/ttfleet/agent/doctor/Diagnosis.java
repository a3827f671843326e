package dev.ttfleet.agent.doctor;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that the doctor looked at.
 *
 * @param name its subject, which several may share; scripts go by it
 * @param mend what to do about it
 */
public record Diagnosis(
        String name, Status status, String text, @Nullable String mend) {
    public enum Status {
        OK,
        /** An agent will work, but something may go wrong. */
        WARNING,
        FAULT,
        /** It was asked for, and could not be done. */
        UNKNOWN,
        /** It was not asked for, or does not apply to this host. */
        SKIPPED,
        /** It is for a person to do. */
        MANUAL
    }

    /** Makes the checks of one subject. */
    record Subject(String name) {
        Diagnosis ok(String text) {
            return new Diagnosis(name, Status.OK, text, null);
        }

        Diagnosis warning(String text, String mend) {
            return new Diagnosis(name, Status.WARNING, text, mend);
        }

        Diagnosis fault(String text, String mend) {
            return new Diagnosis(name, Status.FAULT, text, mend);
        }

        Diagnosis unknown(String text, String mend) {
            return new Diagnosis(name, Status.UNKNOWN, text, mend);
        }

        Diagnosis skipped(String why) {
            return new Diagnosis(name, Status.SKIPPED, why, null);
        }

        Diagnosis manual(String question, String how) {
            return new Diagnosis(name, Status.MANUAL, question, how);
        }

        /** The troubles, or else that all is well. */
        List<Diagnosis> okUnless(List<Diagnosis> troubles, String text) {
            return troubles.isEmpty() ? List.of(ok(text)) : troubles;
        }
    }
}
