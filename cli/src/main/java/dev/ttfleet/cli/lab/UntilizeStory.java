package dev.ttfleet.cli.lab;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** An op with manual hooks. Its test, {@code untilize/tests/test_untilize.sh}, holds the planted race and hang. */
public final class UntilizeStory implements Story {
    @Override
    public String introduction() {
        return """
                The untilize op passes its test, but hides a race and a hang that only the right delay brings out.
                The sweep tries 1 to 10 NOPs at two positions in each of its five actors.""";
    }

    @Override
    public String outcome() {
        return "reproduced";
    }

    @Override
    public Path stage(Path folder) throws IOException {
        repository(folder.resolve("untilize"));
        Path job = folder.resolve("untilize.yaml");
        LabFiles.write(job, LabFiles.resource("untilize.yaml"));
        return job;
    }

    /** The op, committed on the branch main. */
    public static Repository repository(Path folder) throws IOException {
        var repository = Repository.create(folder);
        for (String file : List.of(
                "build.sh",
                "kernels/compute.cpp",
                "kernels/reader.cpp",
                "kernels/writer.cpp",
                "tests/test_untilize.sh")) {
            repository.write(file, LabFiles.resource("untilize/" + file));
        }
        repository.write(".gitignore", "build/\n");
        repository.commit("Put NOP hooks into the untilize kernels");
        return repository;
    }
}
