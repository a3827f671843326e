package dev.ttfleet.coordinator.sweep.model;

/** A point that failed once in a suite, and that a sweep of its site alone is to confirm. */
public record Hit(NamedDelay delay, String arch, String board, Symptom symptom, boolean live) {}
