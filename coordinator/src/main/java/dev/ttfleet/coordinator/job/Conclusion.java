package dev.ttfleet.coordinator.job;

/**
 * How a job ended.
 *
 * @param outcome the report's word for it
 * @param message a sentence or two for the user
 */
public record Conclusion(String outcome, Standing standing, String message) {
    /** Nothing was found, but some of the work or of its evidence is missing. */
    public static Conclusion incomplete(String message) {
        return new Conclusion("incomplete", Standing.INVALID, message);
    }

    public enum Standing {
        /** Finished and clean; for a bisect, a culprit was found. */
        CLEAN(0),
        /** Finished with a finding or a failing test; for a bisect, no single culprit. */
        FINDING(1),
        /** Finished, but with no valid answer. */
        INVALID(3),
        /** The work could not be done, and the job's state is failed. */
        FAILED(3);

        private final int exitCode;

        Standing(int exitCode) {
            this.exitCode = exitCode;
        }

        public int exitCode() {
            return exitCode;
        }
    }
}
