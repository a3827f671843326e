package dev.ttfleet.cli.lab;

import java.io.IOException;
import java.nio.file.Path;

/** A planted fault, and the job that finds it. */
public interface Story {
    /** What is planted and what the job does about it, in a few lines for the demo to print. */
    String introduction();

    /** The outcome of a job that found what was planted. */
    String outcome();

    /** Makes the story's repositories and its job file in a folder, and returns the job file. */
    Path stage(Path folder) throws IOException;
}
