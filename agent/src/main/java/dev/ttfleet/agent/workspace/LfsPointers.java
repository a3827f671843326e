package dev.ttfleet.agent.workspace;

import dev.ttfleet.common.work.Checkout;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts the content of Git LFS files in place of their pointers. */
final class LfsPointers {
    private static final int MAX_BYTES = 1024;
    private static final Pattern POINTER =
            Pattern.compile("\\Aversion https://\\S+\\R(?:.*\\R)*?oid sha256:([0-9a-f]{64})\\Rsize [1-9]");

    private LfsPointers() {}

    static void replace(Path folder, Checkout checkout, HostMirrors mirrors) throws IOException {
        for (String name : Checkouts.git(folder)
                .text("ls-files", "-z", "--", ":(attr:filter=lfs)")
                .split("\0", -1)) {
            Path file = folder.resolve(name);
            if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) || Files.size(file) > MAX_BYTES) {
                continue;
            }
            Matcher pointer = POINTER.matcher(Files.readString(file, StandardCharsets.ISO_8859_1));
            if (pointer.find()) {
                Path content = mirrors.lfsObject(checkout, pointer.group(1), name);
                try (OutputStream out = Files.newOutputStream(file)) {
                    Files.copy(content, out);
                }
            }
        }
    }
}
