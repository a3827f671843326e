package dev.ttfleet.coordinator.engine;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers planners' questions for git. */
final class Lookups {
    private static final Logger LOG = LoggerFactory.getLogger(Lookups.class);

    private final Sources sources;
    private final DecidingThread decider;

    Lookups(Sources sources, DecidingThread decider) {
        this.sources = sources;
        this.decider = decider;
    }

    /** Blocks until the answer, or the job's failure, is on disk. */
    void answer(EngineCore.Question question) {
        String json;
        try {
            json = Json.text(question.lookup().question().apply(sources));
        } catch (RuntimeException e) {
            if (!decider.closed()) {
                fail(question, e);
            }
            return;
        }
        decider.change((core, now) -> core.answer(question, json, now));
    }

    private void fail(EngineCore.Question question, RuntimeException cause) {
        boolean expected = cause instanceof SourceException || cause instanceof BadInputException;
        LOG.warn(
                "Job {} could not look up {}: {}",
                question.job(),
                question.lookup().key(),
                cause.getMessage(),
                expected ? null : cause);
        String why = expected ? String.valueOf(cause.getMessage()) : cause.toString();
        decider.change((core, now) -> core.cannotAnswer(question, why, now));
    }
}
