package dev.ttfleet.coordinator.bisect.pins;

/** Where a pin's value stands in its file. */
record Span(int start, int end) {
    String in(String text) {
        return text.substring(start, end);
    }
}
