package dev.ttfleet.coordinator.bisect.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.bisect.level.Findings;
import dev.ttfleet.coordinator.bisect.pins.Uplift;
import dev.ttfleet.coordinator.bisect.search.Answer;
import dev.ttfleet.coordinator.bisect.search.Outlook;
import dev.ttfleet.coordinator.job.Conclusion;
import dev.ttfleet.coordinator.job.Sources.Commit;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The fields of the JSON report that say how the job ended, or where it stands. A public format. */
@JsonInclude(JsonInclude.Include.ALWAYS)
record AnswerJson(
        @Nullable String outcome,
        @Nullable String reason,
        String message,
        @Nullable String culprit,
        List<String> candidates,
        List<Link> chain,
        boolean cleanBuilds,
        @Nullable Double confidence,
        Outlook.@Nullable Effect effect,
        List<String> warnings) {

    record Link(
            String repo, String commit, String author, Instant date, String subject, Uplift.@Nullable Move pinMove) {
        static Link of(String repo, Commit commit, @Nullable Uplift uplift) {
            return new Link(
                    repo,
                    commit.id(),
                    commit.author(),
                    commit.date(),
                    commit.subject(),
                    uplift == null ? null : uplift.move());
        }
    }

    static AnswerJson of(Findings findings, JobStatus job) {
        Answer answer = findings.answer();
        return new AnswerJson(
                answer == null ? null : answer.reason().outcome(),
                answer == null ? null : Json.word(answer.reason()),
                answer == null ? job.message() : Explanation.of(findings, answer),
                findings.culprit().orElse(null),
                findings.candidates(),
                findings.culprit().flatMap(findings.history()::commit).stream()
                        .map(culprit -> Link.of(findings.history().range().bad().repo(), culprit, null))
                        .toList(),
                findings.restsOnCleanBuilds(),
                answer == null ? null : answer.confidence(),
                findings.outlook().effect(),
                Warnings.of(findings));
    }

    static AnswerJson of(TrailSummary summary, JobStatus job) {
        Optional<Conclusion> conclusion = summary.conclusion();
        Findings decisive = summary.decisive().findings();
        return new AnswerJson(
                conclusion.map(Conclusion::outcome).orElse(null),
                summary.reason(),
                conclusion.map(Conclusion::message).orElse(job.message()),
                summary.trail().culprit().map(link -> link.commit().id()).orElse(null),
                decisive.candidates(),
                summary.trail().chain().stream()
                        .map(link -> Link.of(link.repo(), link.commit(), link.uplift()))
                        .toList(),
                conclusion.isPresent() && decisive.restsOnCleanBuilds(),
                conclusion
                        .map(ended -> decisive.answer())
                        .map(Answer::confidence)
                        .orElse(null),
                decisive.outlook().effect(),
                summary.warnings());
    }
}
