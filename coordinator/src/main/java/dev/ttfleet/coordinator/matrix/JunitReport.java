package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.api.JobStatus;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Nouns;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A matrix's report for a CI system: a case for each cell, each of its tests, and each comparison. */
final class JunitReport {
    private static final Pattern NOT_IN_XML =
            Pattern.compile("[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

    private JunitReport() {}

    /** {@code element} is failure, error or skipped, and empty for a case that passed. */
    private record Case(String group, String name, Duration time, String element, String message, String detail) {}

    static void write(MatrixSnapshot findings, JobStatus job, Writer out) throws IOException {
        List<Case> cases = new ArrayList<>();
        for (Cell cell : findings.cells()) {
            String label = MatrixPlan.label(findings.plan().params(cell.index()));
            cases.add(ofCell(findings, cell, job.name(), label));
            cell.tests()
                    .forEach((test, score) -> cases.add(new Case(
                            label,
                            test,
                            Duration.ZERO,
                            score.failures() > 0 ? "failure" : score.passes() == 0 ? "skipped" : "",
                            failures(score),
                            "")));
        }
        for (Comparison it : findings.comparisons()) {
            Ratio ratio = it.ratio();
            cases.add(new Case(
                    MatrixPlan.label(it.params()),
                    it.metric() + ": " + it.to() + " against " + it.from(),
                    Duration.ZERO,
                    ratio == null ? "skipped" : it.verdict() == Ratio.Verdict.WORSE ? "failure" : "",
                    it.loss()
                            .map(loss -> String.format(Locale.ROOT, "worse, at a ratio of %.3f", loss.value()))
                            .orElse("no ratio"),
                    String.join("\n", it.warnings())));
        }
        try {
            write(
                    cases,
                    job.name()
                            + switch (findings.simulation()) {
                                case NONE -> "";
                                case LAB -> " (simulated boards)";
                                case TTSIM -> " (on ttsim)";
                            },
                    XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out));
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    private static Case ofCell(MatrixSnapshot findings, Cell cell, String group, String label) {
        Duration time = cell.samples().values().stream().map(Cell.Sample::time).reduce(Duration.ZERO, Duration::plus);
        Optional<Cell.Sample> failure = cell.firstFailure();
        if (failure.isPresent()) {
            return new Case(
                    group,
                    label,
                    time,
                    "failure",
                    failures(cell.score()),
                    Objects.requireNonNullElse(
                            failure.get().evidence(), Json.word(failure.get().verdict())));
        }
        if (cell.unstable()) {
            return new Case(
                    group, label, time, "failure", cell.variants().size() + " different outputs", findings.diff(cell));
        }
        if (cell.trouble() != null) {
            return new Case(group, label, time, "error", cell.trouble(), "");
        }
        return new Case(group, label, time, cell.score().passes() == 0 ? "skipped" : "", "did not run", "");
    }

    private static String failures(Cell.Score score) {
        return "failed in " + score.failures() + " of " + Nouns.count(score.failures() + score.passes(), "run");
    }

    private static void write(List<Case> cases, String suite, XMLStreamWriter xml) throws XMLStreamException {
        xml.writeStartDocument();
        xml.writeStartElement("testsuites");
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", clean(suite));
        xml.writeAttribute("tests", String.valueOf(cases.size()));
        for (List<String> total :
                List.of(List.of("failures", "failure"), List.of("errors", "error"), List.of("skipped", "skipped"))) {
            xml.writeAttribute(
                    total.get(0),
                    String.valueOf(cases.stream()
                            .filter(it -> it.element().equals(total.get(1)))
                            .count()));
        }
        for (Case it : cases) {
            xml.writeCharacters("\n");
            xml.writeStartElement("testcase");
            xml.writeAttribute("classname", clean(it.group()));
            xml.writeAttribute("name", clean(it.name()));
            xml.writeAttribute(
                    "time", String.format(Locale.ROOT, "%.3f", it.time().toMillis() / 1000.0));
            if (!it.element().isEmpty()) {
                xml.writeStartElement(it.element());
                xml.writeAttribute("message", clean(it.message()));
                xml.writeCharacters(clean(it.detail()));
                xml.writeEndElement();
            }
            xml.writeEndElement();
        }
        xml.writeEndDocument();
        xml.writeCharacters("\n");
        xml.flush();
    }

    private static String clean(String text) {
        return NOT_IN_XML.matcher(text).replaceAll("?");
    }
}
