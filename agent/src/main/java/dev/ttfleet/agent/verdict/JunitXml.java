package dev.ttfleet.agent.verdict;

import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.io.UnsupportedEncodingException;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.commons.io.input.XmlStreamReaderException;
import org.jspecify.annotations.Nullable;

/** Reads JUnit XML as lit, gtest, ctest and pytest write it. */
public final class JunitXml {
    private static final Set<String> NOT_RUN = Set.of("notrun", "disabled", "skipped", "suppressed");
    private static final Set<String> ELEMENTS =
            Set.of("testsuites", "testsuite", "testcase", "failure", "error", "skipped");

    private JunitXml() {}

    /** Gives each test as {@code CLASSNAME::NAME}. Returns false if the file is no JUnit XML, or is cut short. */
    public static boolean read(Path file, BiConsumer<String, Verdict> tests) throws IOException {
        try (var tags = new XmlTags(file, ELEMENTS)) {
            boolean any = false;
            int open = 0;
            for (XmlTags.Tag tag = tags.next(); tag != null; tag = tags.next()) {
                if (tag.name().equals("testcase") && tag.opens()) {
                    Verdict verdict = verdict(tag, tags);
                    if (verdict == null) {
                        return false;
                    }
                    String name = tag.attribute("name");
                    String group = tag.attribute("classname");
                    tests.accept(group.isEmpty() || group.equals(name) ? name : group + "::" + name, verdict);
                } else if (tag.name().startsWith("testsuite")) {
                    open += (tag.opens() ? 1 : 0) - (tag.closes() ? 1 : 0);
                }
                any = true;
            }
            return any && open <= 0;
        } catch (XmlStreamReaderException | UnsupportedEncodingException e) {
            return false;
        }
    }

    /** Null if the file ends first. */
    private static @Nullable Verdict verdict(XmlTags.Tag test, XmlTags tags) throws IOException {
        boolean failed = test.attribute("status").equals("fail");
        boolean skipped = NOT_RUN.contains(test.attribute("status")) || NOT_RUN.contains(test.attribute("result"));
        for (XmlTags.Tag tag = test; tag != null; tag = tags.next()) {
            failed |= tag.name().equals("failure") || tag.name().equals("error");
            skipped |= tag.name().equals("skipped");
            if (tag.name().equals("testcase") && tag.closes()) {
                return failed ? Verdict.ERROR : skipped ? Verdict.SKIP : Verdict.PASS;
            }
        }
        return null;
    }
}
