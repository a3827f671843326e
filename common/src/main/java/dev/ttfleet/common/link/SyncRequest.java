package dev.ttfleet.common.link;

import dev.ttfleet.common.work.Result;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * "Here are my boards, attempts and results." The coordinator holds its reply for up to a second while it has nothing
 * to say; an agent with news sends the next request without waiting, which releases the held one.
 *
 * @param agent made once for the agent's data folder, so that two agents with one name are told apart
 * @param incarnation rises each time the agent starts
 * @param sequence rises with each request of an incarnation
 * @param attempts every attempt that the agent has taken and has no result for yet
 * @param results the oldest of the outbox, repeated until a reply says to forget them
 * @param queued the ids of the results in the outbox that did not fit into {@code results}
 * @param ordersTaken the ids of the orders in the last reply, once they are on disk or carried out
 * @param timeLeft until a guest stops its work; zero once it has, and is about to exit; null if it has no deadline
 */
public record SyncRequest(
        String host,
        String agent,
        long incarnation,
        long sequence,
        HostStatus status,
        List<Holding> attempts,
        List<Finished> results,
        List<String> queued,
        List<String> ordersTaken,
        List<FileRead.Answer> answers,
        List<BoardReading> readings,
        @Nullable Duration timeLeft) {

    public SyncRequest withResults(List<Finished> others) {
        return new SyncRequest(
                host,
                agent,
                incarnation,
                sequence,
                status,
                attempts,
                others,
                queued,
                ordersTaken,
                answers,
                readings,
                timeLeft);
    }

    /** An attempt that runs, or waits for its board or for a build slot. */
    public record Holding(String attempt, boolean running) {}

    public record Finished(String attempt, Result result) {}
}
