package dev.ttfleet.agent.run;

import dev.ttfleet.common.work.Result;
import dev.ttfleet.common.work.Unit;
import java.util.Optional;

/** Hands in the result of a unit whose test process waits for another step, and gets the unit that can use it. */
public interface NextUnit {
    /** Blocks until there is one, or until the process must end. */
    Optional<Taken> after(Result result);

    record Taken(String attempt, Unit unit, StopRequest stopRequest) {}
}
