package dev.ttfleet.agent.verdict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.ttfleet.common.work.Verdict;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JunitXmlTest {
    private static final String FILE = """
<?xml version="1.0"?><!DOCTYPE x [<!ENTITY e SYSTEM "absent">]><testsuites><testsuite>
<!-- <testcase name="comment"/> -->
<testcase classname='a' name="é[&lt;1&gt;]"><system-out>%s<![CDATA[<failure/>]]]></system-out></testcase>
<testcase classname="a" name="b" ><failure message="x > %s"/></testcase>
<testcase name="c"><skipped/></testcase></testsuite></testsuites>
""";

    @TempDir
    Path folder;

    private final Map<String, Verdict> tests = new TreeMap<>();

    private boolean read(byte[] content) throws IOException {
        return JunitXml.read(Files.write(folder.resolve("j.xml"), content), tests::put);
    }

    private void assertAllRead() {
        assertThat(tests)
                .containsOnly(entry("a::é[<1>]", Verdict.PASS), entry("a::b", Verdict.ERROR), entry("c", Verdict.SKIP));
    }

    @Test
    void noStrayByteLosesATest() throws IOException {
        byte[] content = FILE.formatted("1~2", "1~2").getBytes(StandardCharsets.UTF_8);
        int inText = new String(content, StandardCharsets.ISO_8859_1).indexOf('~');
        int inMessage = new String(content, StandardCharsets.ISO_8859_1).lastIndexOf('~');
        for (int stray = 0; stray < 256; stray++) {
            content[inText] = (byte) stray;
            content[inMessage] = (byte) stray;
            tests.clear();
            assertThat(read(content)).as("byte %d", stray).isTrue();
            assertAllRead();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void aByteOrderMarkAndCrlfChangeNothing(String encoding) throws IOException {
        assertThat(read(("\uFEFF" + FILE.formatted("vector<int> &#x1B;", "").replace("\n", "\r\n"))
                        .getBytes(Charset.forName(encoding))))
                .isTrue();
        assertAllRead();
    }

    @Test
    void aFileThatIsCutShortKeepsItsFirstTestsAndSaysSo() throws IOException {
        assertThat(read(FILE.substring(0, FILE.indexOf("<skipped")).getBytes(StandardCharsets.UTF_8)))
                .isFalse();
        assertThat(tests).hasSize(2);
        assertThat(read(new byte[0])).isFalse();
    }
}
