package dev.ttfleet.coordinator.bisect.level;

/** The steps from a search with incremental builds to an answer that rests on clean ones. */
public enum Phase {
    /** With builds as the job has them. */
    SEARCH(""),
    /** Of the likely culprit and its parents, from clean builds. */
    CONFIRM("c"),
    /** Of the whole range, from clean builds. */
    CLEAN_SEARCH("s");

    final String letter;

    Phase(String letter) {
        this.letter = letter;
    }
}
