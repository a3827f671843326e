package dev.ttfleet.cli.local;

import dev.ttfleet.cli.client.SavedJobFile;
import dev.ttfleet.cli.shell.Environment;
import dev.ttfleet.cli.shell.UserFiles;
import dev.ttfleet.common.api.DryRun;
import dev.ttfleet.common.link.FileRead;
import dev.ttfleet.common.link.HostTree;
import dev.ttfleet.coordinator.Kinds;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.job.Sources;
import dev.ttfleet.coordinator.job.spec.Intake;
import dev.ttfleet.coordinator.source.GitSources;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Source code as a coordinator would see it, for commands that need none. A {@code source.path} is read on this host. */
public final class LocalSources {
    private LocalSources() {}

    public static DryRun dryRun(SavedJobFile file, Environment environment) throws IOException {
        return read(
                file,
                environment,
                sources -> new Intake(Kinds.all(), sources, false).dryRun(file.content(), file.name()));
    }

    /** Lends out the sources of a job file. Mirrors stay in the user's cache, as a first clone takes minutes. */
    public static <T> T read(SavedJobFile file, Environment environment, Function<Sources, T> reader)
            throws IOException {
        Path cache = UserFiles.writableFolder(environment.cacheFolder());
        try (var turn =
                FileChannel.open(cache.resolve("mirrors.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            turn.lock();
            try (var sources = GitSources.open(cache.resolve("mirrors"), LocalSources::readHere)) {
                return reader.apply(sources.relativeTo(file.folder()));
            }
        }
    }

    private static CompletableFuture<Optional<byte[]>> readHere(String root, String path) {
        FileRead.Answer answer = HostTree.read(new FileRead("", root, path));
        return answer.error() == null
                ? CompletableFuture.completedFuture(
                        Optional.ofNullable(answer.base64()).map(Base64.getDecoder()::decode))
                : CompletableFuture.failedFuture(new SourceException(answer.error()));
    }
}
