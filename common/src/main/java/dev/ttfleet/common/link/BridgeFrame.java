package dev.ttfleet.common.link;

import io.vertx.core.buffer.Buffer;

/**
 * One WebSocket message of a guest's bridge: a line with the first two fields, and then the body.
 *
 * @param id pairs a reply with its request
 * @param word a request's bus address; a reply's {@link #ANSWERED}, or else a failure code, with the reason as its body
 */
public record BridgeFrame(long id, String word, Buffer body) {
    public static final String ANSWERED = "ok";

    /** A sync can hold a source file of 64 MiB, in base64. */
    public static final int MAX_BYTES = 128 << 20;

    private static final int LONGEST_HEAD = 64;

    /** Throws a {@link RuntimeException} for bytes that are no frame. */
    public static BridgeFrame of(Buffer bytes) {
        String start = bytes.getString(0, Math.min(LONGEST_HEAD, bytes.length()), "ISO-8859-1");
        int space = start.indexOf(' ');
        int end = start.indexOf('\n');
        return new BridgeFrame(
                Long.parseLong(start.substring(0, space)),
                start.substring(space + 1, end),
                bytes.slice(end + 1, bytes.length()));
    }

    public Buffer bytes() {
        return Buffer.buffer(LONGEST_HEAD + body.length())
                .appendString(id + " " + word + "\n")
                .appendBuffer(body);
    }
}
