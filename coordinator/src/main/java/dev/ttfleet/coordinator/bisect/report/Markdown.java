package dev.ttfleet.coordinator.bisect.report;

/** Keeps users' text as text in Markdown. */
final class Markdown {
    private Markdown() {}

    static String escape(String text) {
        return text.replaceAll("\\p{Cntrl}", " ").replaceAll("[\\\\`*_\\[\\]<>|&~]", "\\\\$0");
    }
}
