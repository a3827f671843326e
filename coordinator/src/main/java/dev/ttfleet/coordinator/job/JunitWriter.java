package dev.ttfleet.coordinator.job;

import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes a report for a CI system. */
public final class JunitWriter {
    private static final Pattern NOT_IN_XML =
            Pattern.compile("[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

    /** {@code element} is failure, error or skipped, and empty for a case that passed. */
    public record Case(String group, String name, Duration time, String element, String message, String detail) {}

    private JunitWriter() {}

    public static void write(List<Case> cases, String name, Simulation simulation, Writer out) throws IOException {
        String where = switch (simulation) {
            case NONE -> "";
            case LAB -> " (simulated boards)";
            case TTSIM -> " (on ttsim)";
        };
        try {
            write(cases, name + where, XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out));
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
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
            } else if (!it.detail().isEmpty()) {
                xml.writeStartElement("system-out");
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
