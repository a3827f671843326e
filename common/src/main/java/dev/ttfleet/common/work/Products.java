package dev.ttfleet.common.work;

import java.util.List;

/**
 * What to gather of the files and test results that runs produce. Files are named by {@link
 * dev.ttfleet.common.text.PathGlob}s, relative to the tree's root. A unit that names any runs in its board's view.
 *
 * @param outputs files that are deleted before each run and hashed after it; each run then has its own process
 * @param junit JUnit XML files that are deleted before each run and read after it; likewise
 * @param artefacts files that go to the coordinator after the unit's last run
 * @param tests whether each run lists its tests' verdicts, from pytest and from {@code junit}
 */
public record Products(List<String> outputs, List<String> junit, List<String> artefacts, boolean tests, Cpu cpu) {
    public static final Products NONE = new Products(List.of(), List.of(), List.of(), false, Cpu.ANY);

    public Products {
        outputs = List.copyOf(outputs);
        junit = List.copyOf(junit);
        artefacts = List.copyOf(artefacts);
    }

    /** Which CPUs the runs produce them on. Output that still differs on one CPU is not a race between threads. */
    public enum Cpu {
        ANY,
        /** All of a unit's runs on one. */
        ONE,
        /** Each run on one, and on another than the run before. */
        ROTATE
    }
}
