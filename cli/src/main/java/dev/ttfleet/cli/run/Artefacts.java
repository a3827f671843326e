package dev.ttfleet.cli.run;

import dev.ttfleet.cli.client.Api;
import dev.ttfleet.common.api.Artefact;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;

/** The files that a job's units brought back. */
public final class Artefacts {
    private Artefacts() {}

    /** Those of the attempts that count. */
    public static List<Artefact> of(Api api, String job) throws IOException {
        return api.artefacts(job).stream().filter(Artefact::counted).toList();
    }

    /** Writes them under their paths in the tree; where several units have some, each unit's in a folder of its own. */
    public static void fetch(Api api, String job, List<Artefact> artefacts, Path folder) throws IOException {
        boolean several = artefacts.stream().map(Artefact::attempt).distinct().count() > 1;
        for (Artefact artefact : artefacts) {
            String path = (several ? artefact.unit().replaceAll("[^\\w.@-]+", "-") + "/" : "") + artefact.path();
            if (!Artefact.isPath(path)) {
                throw new IOException(
                        "the coordinator lists an artefact that would lie outside " + folder + ": " + path);
            }
            Path file = folder.resolve(path);
            Path partial = Files.createDirectories(file.resolveSibling("")).resolve("." + UUID.randomUUID() + ".tmp");
            try (InputStream content = api.artefact(job, artefact)) {
                Files.copy(content, partial);
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
        }
    }
}
