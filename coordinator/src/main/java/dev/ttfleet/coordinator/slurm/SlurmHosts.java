package dev.ttfleet.coordinator.slurm;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.ttfleet.common.api.HostView;
import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.slurm.Slurm;
import dev.ttfleet.coordinator.access.Tokens;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Submits a script that runs a guest agent, while jobs lack boards. Slurm's queue is its only record, so a restart loses
 * nothing. A guest leaves by itself once it is idle. For one thread.
 */
public final class SlurmHosts {
    private static final Logger LOG = LoggerFactory.getLogger(SlurmHosts.class);
    private static final Duration TOKEN_LASTS = Duration.ofDays(8);
    private static final Duration TOKEN_SERVES = Duration.ofDays(1);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(30);
    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

    /** How long a place in Slurm's queue is kept while nothing lacks boards, as during a build. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final SlurmSetting setting;
    private final Slurm slurm;
    private final Tokens tokens;
    private final String url;
    private final String jobName;

    /** Whether each of Slurm's jobs has been seen at work. */
    private final Map<String, Boolean> worked = new HashMap<>();

    /** An earlier run may have left jobs in the queue. */
    private boolean asked;

    private Duration pause = FIRST_PAUSE;
    private Instant lastLack = Instant.EPOCH;
    private Instant resumesAt = Instant.EPOCH;
    private String token = "";
    private Instant renewAt = Instant.EPOCH;

    public SlurmHosts(SlurmSetting setting, Map<String, String> environment, Tokens tokens, String url) {
        this.setting = setting;
        // sbatch hands its environment to the job, and the coordinator's own settings may be secret.
        this.slurm = new Slurm(Maps.filterKeys(
                environment, name -> name.matches("PATH|HOME|USER|LANG|JAVA_HOME|TTFLEET_LIB|(SLURM|SBATCH)_.*")));
        this.tokens = tokens;
        this.url = url;
        this.jobName = "ttfleet-" + DigestUtils.sha256Hex(url).substring(0, 8);
    }

    public void adjust(boolean lacksBoards, List<HostView> hosts, Instant now) {
        if (asked && !lacksBoards && worked.isEmpty()) {
            return;
        }
        asked = true;
        try {
            Map<String, String> states = new TreeMap<>();
            for (String line : slurm.run("squeue", "--noheader", "--me", "--name=" + jobName, "--format=%i %T")) {
                states.put(line.replaceFirst(" .*", ""), line.replaceFirst(".* ", ""));
            }
            note(states.keySet(), hosts, now);
            long working = worked.values().stream().filter(it -> it).count();
            if (lacksBoards) {
                lastLack = now;
            }
            if (lastLack.plus(PATIENCE).isBefore(now)) {
                cancelPending(states);
            } else if (lacksBoards
                    && states.size() < setting.limit()
                    && states.size() - working <= working
                    && !now.isBefore(resumesAt)) {
                // Each host that has proved useful earns one more, as Slurm's boards may not be the kind that is
                // lacking.
                submit(now);
            }
        } catch (IOException e) {
            LOG.warn("Cannot ask Slurm for hosts: {}", e.getMessage());
            backOff(now);
        }
    }

    /** A guest's name ends with its job's id. */
    private void note(Set<String> jobs, List<HostView> hosts, Instant now) {
        worked.forEach((job, did) -> {
            if (!did && !jobs.contains(job)) {
                LOG.warn("Slurm's job {} ended without doing any work; its output says why", job);
                backOff(now);
            }
        });
        worked.keySet().retainAll(jobs);
        for (String job : jobs) {
            boolean works = hosts.stream()
                    .anyMatch(host -> host.attempts() > 0 && host.name().endsWith("-" + job));
            worked.merge(job, works, Boolean::logicalOr);
            pause = works ? FIRST_PAUSE : pause;
        }
    }

    private void backOff(Instant now) {
        if (!now.isBefore(resumesAt)) {
            resumesAt = now.plus(pause);
            pause = Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE);
        }
    }

    private void cancelPending(Map<String, String> states) throws IOException {
        for (Map.Entry<String, String> job : states.entrySet()) {
            if (job.getValue().equals("PENDING")) {
                slurm.run("scancel", "--state=PENDING", job.getKey());
                worked.remove(job.getKey());
            }
        }
    }

    private void submit(Instant now) throws IOException {
        if (!now.isBefore(renewAt)) {
            token = Objects.requireNonNull(
                    tokens.create("slurm-" + UUID.randomUUID().toString().substring(0, 8), Role.AGENT, TOKEN_LASTS)
                            .token());
            renewAt = now.plus(TOKEN_SERVES);
        }
        var environment = new HashMap<>(slurm.environment());
        environment.putAll(Map.of("TTFLEET_SERVER", url, "TTFLEET_TOKEN", token));
        String job = String.join(
                        "",
                        new Slurm(environment)
                                .run(
                                        "sbatch",
                                        "--parsable",
                                        "--job-name=" + jobName,
                                        setting.script().toString()))
                .replaceFirst(";.*", "");
        worked.put(job, false);
        LOG.info("Jobs wait for boards, so Slurm is asked for a host: its job {}", job);
    }
}
