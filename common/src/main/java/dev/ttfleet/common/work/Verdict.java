package dev.ttfleet.common.work;

/** What one run showed. Later constants are worse: a run of several tests takes the worst of theirs. */
public enum Verdict {
    /** Skipped by pytest, or exit code 125. A run is skipped only if none of its tests ran. */
    SKIP,
    PASS,
    MISMATCH,
    NAN,
    /** A crash, or a failure that no pattern explains. */
    ERROR,
    /** A kernel did not compile, link or fit. */
    COMPILE_ERROR,
    HANG;

    public Verdict worse(Verdict other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
