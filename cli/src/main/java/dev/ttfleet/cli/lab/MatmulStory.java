package dev.ttfleet.cli.lab;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;

/** A history with a planted regression, and two blocks of commits that do not build. */
public final class MatmulStory implements Story {
    private static final int COMMITS = 32;
    private static final int CULPRIT = 21;
    private static final Set<Integer> BROKEN = Set.of(9, 10, 11, 12, 24, 25, 26);

    @Override
    public String introduction() {
        return """
                The matmul test passed at v1.0 and fails on main, %d commits later. %d of them do not build.
                The bisect tests several commits at once, and steps around the broken ones.""".formatted(COMMITS, BROKEN.size());
    }

    @Override
    public String outcome() {
        return "found";
    }

    @Override
    public Path stage(Path folder) throws IOException {
        repository(folder.resolve("matmul"));
        Path job = folder.resolve("matmul.yaml");
        LabFiles.write(job, LabFiles.resource("matmul.yaml"));
        return job;
    }

    /** The history, from the tag v1.0 to the branch main. */
    public static Repository repository(Path folder) throws IOException {
        var repository = Repository.create(folder)
                .write("build.sh", LabFiles.resource("matmul/build.sh"))
                .write("tests/test_matmul.sh", LabFiles.resource("matmul/tests/test_matmul.sh"))
                .write(".gitignore", "/build\n/build_Release\n");
        for (int n = 0; n <= COMMITS; n++) {
            repository.write(
                    "matmul.cpp",
                    "#define FP32_ACCUMULATE %d\n%s#define BLOCK_SIZE %d\n"
                            .formatted(n < CULPRIT ? 1 : 0, BROKEN.contains(n) ? "#error scatter\n" : "", 32 + n));
            repository.commit(
                    n == CULPRIT ? "Accumulate matmul partials in bfloat16" : "Try a block size of " + (32 + n));
        }
        repository.git().run("tag", "v1.0", "main~" + COMMITS);
        return repository;
    }
}
