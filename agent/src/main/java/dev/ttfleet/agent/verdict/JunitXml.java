package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads JUnit XML as lit, gtest, ctest and pytest write it. A DTD is passed over, so no entity is ever fetched. */
public final class JunitXml {
    private static final Set<String> NOT_RUN = Set.of("notrun", "disabled", "skipped", "suppressed");

    private JunitXml() {}

    /** Adds each test as {@code CLASSNAME::NAME}. A name that comes twice keeps its worse verdict. */
    public static void read(Path file, Map<String, Verdict> tests) throws IOException, XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        try (InputStream in = Files.newInputStream(file)) {
            XMLStreamReader xml = factory.createXMLStreamReader(in);
            while (xml.hasNext()) {
                if (xml.next() == XMLStreamConstants.START_ELEMENT
                        && xml.getLocalName().equals("testcase")) {
                    String name = attribute(xml, "name");
                    String group = attribute(xml, "classname");
                    tests.merge(
                            group.isEmpty() || group.equals(name) ? name : group + "::" + name,
                            verdict(xml),
                            Verdict::worse);
                }
            }
        }
    }

    private static Verdict verdict(XMLStreamReader xml) throws XMLStreamException {
        boolean failed = attribute(xml, "status").equals("fail");
        boolean skipped = NOT_RUN.contains(attribute(xml, "status")) || NOT_RUN.contains(attribute(xml, "result"));
        for (int depth = 1; depth > 0; ) {
            int event = xml.next();
            if (event == XMLStreamConstants.START_ELEMENT) {
                depth++;
                failed |= xml.getLocalName().equals("failure")
                        || xml.getLocalName().equals("error");
                skipped |= xml.getLocalName().equals("skipped");
            } else if (event == XMLStreamConstants.END_ELEMENT) {
                depth--;
            }
        }
        return failed ? Verdict.ERROR : skipped ? Verdict.SKIP : Verdict.PASS;
    }

    private static String attribute(XMLStreamReader xml, String name) {
        return Objects.toString(xml.getAttributeValue(null, name), "");
    }
}
