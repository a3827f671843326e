package dev.ttfleet.coordinator.job.spec;

import dev.ttfleet.common.api.DryRun;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Credentials;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.common.yaml.Yaml;
import dev.ttfleet.coordinator.job.FollowUps;
import dev.ttfleet.coordinator.job.JobKind;
import dev.ttfleet.coordinator.job.JobKinds;
import dev.ttfleet.coordinator.job.JobOrder;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import java.util.Map;

/**
 * Checks what users ask for and makes orders of it. It stores nothing and needs no engine. Calls may block on git, and
 * throw {@link BadInputException}.
 */
public final class Intake {
    /** What errors call a job file that came with no name. */
    public static final String UNNAMED = "job";

    private final JobKinds kinds;
    private final Sources sources;
    private final boolean onTtsim;

    /** With {@code onTtsim}, a job that takes boards takes simulator boards, whatever type it names. */
    public Intake(JobKinds kinds, Sources sources, boolean onTtsim) {
        this.onTtsim = onTtsim;
        this.kinds = kinds;
        this.sources = sources;
    }

    public JobOrder order(byte[] content, String fileName, String user) {
        Planned<?> job = plan(content, fileName);
        String stored = Credentials.strip(Yaml.text(content, fileName));
        return new JobOrder(
                job.kind().name(),
                job.spec().name(),
                user,
                stored,
                Json.text(job.plan()),
                job.spec().boards(),
                null,
                null,
                false,
                JobFile.priority(job.spec().file()),
                Map.of());
    }

    public DryRun dryRun(byte[] content, String fileName) {
        return describe(plan(content, fileName));
    }

    private static <P> DryRun describe(Planned<P> job) {
        return job.kind().describe(job.spec().name(), job.plan());
    }

    /** Orders a job that goes on from another. {@code options} is the request's body, which may be empty. */
    public JobOrder followUp(
            String parentId, JobOrder parent, FollowUps.Results results, String action, byte[] options, String user) {
        FollowUps.FollowUp<?> next =
                new Parent<>(kindOf(parent), parent).followUp(action, Yaml.readOrEmpty(options, action), results);
        return new JobOrder(
                parent.kind(),
                next.name(),
                user,
                parent.file(),
                Json.text(next.plan()),
                parent.boards(),
                parentId,
                next.inherits() ? null : action,
                next.inherits(),
                parent.priority(),
                Map.of());
    }

    /** Makes files from what a job has learnt: each file's text by its name. */
    public Map<String, String> export(
            JobOrder job, FollowUps.Results results, byte[] options, FollowUps.Audience audience) {
        return new Parent<>(kindOf(job), job).export(Yaml.readOrEmpty(options, "export"), results, audience);
    }

    /** What one point of a job changes in the source, as a patch. */
    public String diff(JobOrder job, FollowUps.Results results, String point) {
        return new Parent<>(kindOf(job), job).diff(point, results);
    }

    /** A stored job, with its plan in its kind's type. */
    private final class Parent<P> {
        private final FollowUps<P> followUps;
        private final P plan;

        Parent(JobKind<P> kind, JobOrder order) {
            followUps = kind.followUps()
                    .orElseThrow(() ->
                            new BadInputException("a " + kind.name() + " job has no points, follow-ups or exports"));
            plan = Json.read(order.plan(), kind.planType());
        }

        FollowUps.FollowUp<P> followUp(String action, Value options, FollowUps.Results results) {
            return followUps.plan(action, options, plan, results, sources);
        }

        Map<String, String> export(Value options, FollowUps.Results results, FollowUps.Audience audience) {
            return followUps.export(options, plan, results, sources, audience);
        }

        String diff(String point, FollowUps.Results results) {
            return followUps.diff(point, plan, results, sources);
        }
    }

    private JobKind<?> kindOf(JobOrder job) {
        return kinds.find(job.kind())
                .orElseThrow(() -> new BadInputException("this release has no job kind called " + job.kind()));
    }

    private Planned<?> plan(byte[] content, String fileName) {
        Value file = Yaml.read(content, fileName);
        JobKind<?> kind = JobFile.kind(file, kinds);
        return plan(kind, Presets.apply(file, kind.name()), fileName);
    }

    private <P> Planned<P> plan(JobKind<P> kind, Value file, String fileName) {
        String stem = fileName.substring(fileName.lastIndexOf('/') + 1).replaceFirst("(?i)\\.(ya?ml|json)$", "");
        boolean fitToShow = !fileName.equals(UNNAMED) && stem.matches("[\\p{L}\\p{N}][\\p{L}\\p{N} ._-]{0,99}");
        JobSpec spec = JobFile.read(file, kind, fitToShow ? stem : kind.name(), onTtsim, sources);
        Value section = file.section(kind.name());
        try {
            return new Planned<>(kind, spec, kind.plan(spec, section, sources));
        } catch (SourceException e) {
            throw SourceSection.unusable(section, e);
        }
    }

    private record Planned<P>(JobKind<P> kind, JobSpec spec, P plan) {}
}
