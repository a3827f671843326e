package dev.ttfleet.agent.log;

/** A log that is being written. Any thread may write; a failure to write never fails the work. */
public interface Log extends AutoCloseable {
    /** Adds a line of bare text, without its line ending. */
    void line(String text);

    /** Adds a line of the agent's own. */
    default void note(String text) {
        line("[ttfleet] " + text);
    }

    @Override
    void close();
}
