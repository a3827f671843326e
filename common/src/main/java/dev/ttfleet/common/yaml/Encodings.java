package dev.ttfleet.common.yaml;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Tells the Unicode encodings apart by a BOM or by the zero bytes of the first character, as YAML 1.2 lays down. */
final class Encodings {
    private Encodings() {}

    static String decode(byte[] content, String fileName) {
        Charset charset = detect(content);
        var text = CharBuffer.allocate(content.length);
        boolean failed = charset.newDecoder()
                .decode(ByteBuffer.wrap(content), text, true)
                .isError();
        String decoded = text.flip().toString();
        if (failed) {
            long line = 1 + decoded.chars().filter(c -> c == '\n').count();
            throw new BadInputException(
                    fileName + ":" + line + ": this line is not valid " + charset + "; save the file as UTF-8");
        }
        int start = 0;
        while (start < decoded.length() && decoded.charAt(start) == 0xFEFF) {
            start++;
        }
        return decoded.substring(start);
    }

    private static Charset detect(byte[] content) {
        String head = HexFormat.of().formatHex(content, 0, Math.min(4, content.length));
        if (head.matches("0000feff|000000..")) {
            return Charset.forName("UTF-32BE");
        }
        if (head.matches("fffe0000|..000000")) {
            return Charset.forName("UTF-32LE");
        }
        if (head.matches("(feff|00..).*")) {
            return StandardCharsets.UTF_16BE;
        }
        return head.matches("(fffe|..00).*") ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_8;
    }
}
