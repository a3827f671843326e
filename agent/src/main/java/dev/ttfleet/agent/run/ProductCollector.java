package dev.ttfleet.agent.run;

import dev.ttfleet.agent.log.Log;
import dev.ttfleet.agent.verdict.Judgement;
import dev.ttfleet.agent.verdict.JunitXml;
import dev.ttfleet.agent.workspace.OutputArea;
import dev.ttfleet.agent.workspace.Workspace;
import dev.ttfleet.common.work.Products;
import dev.ttfleet.common.work.Run;
import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Gathers what a unit's {@link Products} ask for. */
final class ProductCollector {
    private final Products products;
    private final OutputArea outputArea;
    private final OutputFiles outputs;
    private final Log log;

    ProductCollector(Products products, Workspace workspace, Path texts, Log log) throws IOException {
        this.products = products;
        this.outputArea = workspace.outputArea();
        this.log = log;
        var places = new HashMap<Path, String>();
        places.put(Objects.requireNonNull(workspace.buildRoot().getParent()), "$WORKSPACE");
        places.put(Objects.requireNonNull(workspace.root().getParent()), "$WORKSPACE");
        places.put(workspace.tmp(), "$TMPDIR");
        places.put(workspace.jitCache(), "$TT_METAL_CACHE");
        this.outputs = new OutputFiles(places, texts);
    }

    /** Whether the agent has work to do between one run and the next. */
    boolean needsProcessPerRun() {
        return !products.outputs().isEmpty() || !products.junit().isEmpty() || products.cpu() == Products.Cpu.ROTATE;
    }

    void beforeRun() throws IOException {
        outputArea.wipe(products.outputs());
        outputArea.wipe(products.junit());
    }

    /** Adds a run's files and tests to it. A failure in a JUnit file fails the run, whatever the command exited with. */
    Judgement afterRun(Judgement judged) throws IOException {
        if (judged.fault() != null && !judged.provisional()) {
            return judged;
        }
        Run run = judged.run();
        var tests = new TestList();
        if (products.tests()) {
            run.tests().forEach(tests::add);
        }
        String complaint = readJunit(tests);
        if (complaint != null && run.verdict() == Verdict.PASS) {
            run = new Run(Verdict.ERROR, run.exitCode(), run.time(), complaint, run.metrics());
        } else if (run.verdict() == Verdict.PASS && !products.junit().isEmpty() && tests.allSkipped()) {
            // On a host that lacks a feature, lit calls each test that requires it unsupported, and exits with 0.
            run = new Run(
                    Verdict.SKIP,
                    run.exitCode(),
                    run.time(),
                    "the JUnit file says that every test was skipped",
                    run.metrics());
        }
        if (tests.isCut()) {
            log.note("only " + TestList.MOST + " tests are listed, failures first");
        }
        return judged.with(run.withProducts(outputs.hash(outputArea.files(products.outputs())), tests.verdicts()));
    }

    /** Returns what is amiss in the files, if anything. */
    private @Nullable String readJunit(TestList tests) throws IOException {
        SortedMap<String, Path> files = outputArea.files(products.junit());
        if (files.isEmpty() && !products.junit().isEmpty()) {
            log.note("the run left no JUnit file that matches " + String.join(", ", products.junit()));
        }
        var listed = new TestList();
        String unreadable = null;
        for (Map.Entry<String, Path> file : files.entrySet()) {
            if (!JunitXml.read(file.getValue(), listed::add)) {
                unreadable = file.getKey() + " is not JUnit XML, or is cut short";
                log.note(unreadable);
            }
        }
        tests.addAll(listed);
        return listed.verdicts().entrySet().stream()
                .filter(test -> test.getValue() == Verdict.ERROR)
                .map(test -> "the JUnit file says that " + test.getKey() + " failed")
                .findFirst()
                .orElse(unreadable);
    }

    List<Run> withTexts(List<Run> runs) throws IOException {
        return products.outputs().isEmpty() ? runs : outputs.withTexts(runs);
    }

    SortedMap<String, Path> artefacts() throws IOException {
        SortedMap<String, Path> files = outputArea.files(products.artefacts());
        if (files.isEmpty() && !products.artefacts().isEmpty()) {
            log.note("no artefact matches " + String.join(", ", products.artefacts()));
        }
        return files;
    }
}
