package dev.ttfleet.coordinator.slurm;

import dev.ttfleet.common.yaml.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The most jobs to have in Slurm at once, and what each runs. */
public record SlurmSetting(int limit, Path script) {
    /** Reads {@code LIMIT:SCRIPT}. */
    public static SlurmSetting parse(String text) {
        String[] parts = text.split(":", 2);
        if (parts.length < 2 || !parts[0].matches("[1-9]\\d{0,3}") || !Files.isReadable(Path.of(parts[1]))) {
            throw new BadInputException(
                    "--slurm must be the most hosts and an sbatch script that exists, as in 4:/etc/ttfleet/guest.sbatch, not '"
                            + text + "'");
        }
        return new SlurmSetting(Integer.parseInt(parts[0]), Path.of(parts[1]).toAbsolutePath());
    }
}
