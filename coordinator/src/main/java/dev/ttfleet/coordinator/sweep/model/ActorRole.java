package dev.ttfleet.coordinator.sweep.model;

/** The part that an actor plays on a core, in the order in which a sweep takes them. */
public enum ActorRole {
    UNPACK,
    MATH,
    PACK,
    READER,
    WRITER;

    /** Whether this is one of the three threads that are built from a compute kernel. */
    public boolean compute() {
        return this != READER && this != WRITER;
    }

    /** A compute thread's number, 0 to 2. */
    public int thread() {
        return switch (this) {
            case UNPACK -> 0;
            case MATH -> 1;
            case PACK -> 2;
            case READER, WRITER -> throw new IllegalStateException(this + " is no compute thread");
        };
    }

    /** Its processor's name in the JIT cache. A program can swap the reader's and the writer's. */
    public String usualProcessor() {
        return switch (this) {
            case UNPACK, MATH, PACK -> "trisc" + thread();
            case READER -> "ncrisc";
            case WRITER -> "brisc";
        };
    }
}
