package dev.ttfleet.agent.doctor;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that the doctor looked at.
 *
 * @param name its subject, which several may share; scripts go by it
 * @param mend what to do about it
 */
public record Check(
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
        Check ok(String text) {
            return new Check(name, Status.OK, text, null);
        }

        Check warning(String text, String mend) {
            return new Check(name, Status.WARNING, text, mend);
        }

        Check fault(String text, String mend) {
            return new Check(name, Status.FAULT, text, mend);
        }

        Check unknown(String text, String mend) {
            return new Check(name, Status.UNKNOWN, text, mend);
        }

        Check skipped(String why) {
            return new Check(name, Status.SKIPPED, why, null);
        }

        Check manual(String question, String how) {
            return new Check(name, Status.MANUAL, question, how);
        }

        /** The troubles, or else that all is well. */
        List<Check> okUnless(List<Check> troubles, String text) {
            return troubles.isEmpty() ? List.of(ok(text)) : troubles;
        }
    }
}
