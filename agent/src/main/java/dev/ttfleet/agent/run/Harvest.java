package dev.ttfleet.agent.run;

import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.verdict.Judgement;
import dev.ttfleet.agent.verdict.JunitXml;
import dev.ttfleet.agent.workspace.Slate;
import dev.ttfleet.agent.workspace.Workspace;
import dev.ttfleet.common.text.Sha256;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** Gathers what a unit's {@link Products} ask for. */
final class Harvest {
    private static final int MAX_TESTS = 10_000;
    private static final int MAX_NAME = 300;

    private final Products products;
    private final Slate slate;
    private final OutputFiles outputs;
    private final Log log;

    Harvest(Products products, Workspace workspace, Log log) throws IOException {
        this.products = products;
        this.slate = workspace.slate();
        this.log = log;
        var places = new HashMap<Path, String>();
        places.put(Objects.requireNonNull(workspace.buildRoot().getParent()), "$WORKSPACE");
        places.put(Objects.requireNonNull(workspace.root().getParent()), "$WORKSPACE");
        places.put(workspace.tmp(), "$TMPDIR");
        places.put(workspace.jitCache(), "$TT_METAL_CACHE");
        this.outputs = new OutputFiles(places);
    }

    /** Whether the agent has work to do between one run and the next. */
    boolean needsProcessPerRun() {
        return !products.outputs().isEmpty() || !products.junit().isEmpty() || products.cpu() == Products.Cpu.ROTATE;
    }

    void beforeRun() throws IOException {
        slate.wipe(products.outputs());
        slate.wipe(products.junit());
    }

    /** Adds a run's files and tests to it. A failure in a JUnit file fails the run, whatever the command exited with. */
    Judgement afterRun(Judgement judged) throws IOException {
        if (judged.fault() != null && !judged.provisional()) {
            return judged;
        }
        Run run = judged.run();
        var tests = new TreeMap<>(products.tests() ? run.tests() : Map.<String, Verdict>of());
        String complaint = readJunit(tests);
        if (complaint != null && run.verdict() == Verdict.PASS) {
            run = new Run(Verdict.ERROR, run.exitCode(), run.time(), complaint, run.metrics());
        } else if (run.verdict() == Verdict.PASS
                && !products.junit().isEmpty()
                && Set.copyOf(tests.values()).equals(Set.of(Verdict.SKIP))) {
            // On a host that lacks a feature, lit calls each test that requires it unsupported, and exits with 0.
            run = new Run(
                    Verdict.SKIP,
                    run.exitCode(),
                    run.time(),
                    "the JUnit file says that every test was skipped",
                    run.metrics());
        }
        return judged.with(run.withProducts(outputs.hash(slate.files(products.outputs())), bounded(tests)));
    }

    /** Returns what is amiss in the files, if anything. */
    private @Nullable String readJunit(Map<String, Verdict> tests) throws IOException {
        SortedMap<String, Path> files = slate.files(products.junit());
        if (files.isEmpty() && !products.junit().isEmpty()) {
            log.note("the run left no JUnit file that matches " + String.join(", ", products.junit()));
        }
        var listed = new TreeMap<String, Verdict>();
        String unreadable = null;
        for (Map.Entry<String, Path> file : files.entrySet()) {
            try {
                JunitXml.read(file.getValue(), listed);
            } catch (XMLStreamException e) {
                unreadable = file.getKey() + " is not JUnit XML: "
                        + shortened(String.valueOf(e.getMessage()).replace('\n', ' '));
                log.note(unreadable);
            }
        }
        tests.putAll(listed);
        return listed.entrySet().stream()
                .filter(test -> test.getValue() == Verdict.ERROR)
                .map(test -> "the JUnit file says that " + shortened(test.getKey()) + " failed")
                .findFirst()
                .orElse(unreadable);
    }

    private Map<String, Verdict> bounded(Map<String, Verdict> tests) {
        if (tests.size() > MAX_TESTS) {
            log.note("of " + tests.size() + " tests, only " + MAX_TESTS + " are listed, failures first");
        }
        return tests.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(MAX_TESTS)
                .collect(Collectors.toMap(test -> shortened(test.getKey()), Map.Entry::getValue, Verdict::worse));
    }

    /** Two long names stay apart. */
    private static String shortened(String name) {
        return name.length() <= MAX_NAME
                ? name
                : name.substring(0, name.offsetByCodePoints(MAX_NAME, -12)) + "..."
                        + Sha256.hex(name).substring(0, 8);
    }

    List<Run> withTexts(List<Run> runs) {
        return products.outputs().isEmpty() ? runs : outputs.withTexts(runs);
    }

    SortedMap<String, Path> artefacts() throws IOException {
        SortedMap<String, Path> files = slate.files(products.artefacts());
        if (files.isEmpty() && !products.artefacts().isEmpty()) {
            log.note("no artefact matches " + String.join(", ", products.artefacts()));
        }
        return files;
    }
}
