package dev.ttfleet.coordinator.source;

import dev.ttfleet.common.git.Git;
import dev.ttfleet.common.thread.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** The reading half of git's smart HTTP protocol for one mirror. Calls block for as long as the client reads. */
public final class UploadPack {
    private final Git git;

    UploadPack(Git git) {
        this.git = git;
    }

    /**
     * Answers {@code info/refs}.
     *
     * @param protocol the request's {@code Git-Protocol} header
     */
    public void advertise(String protocol, OutputStream out) throws IOException {
        if (!isVersion2(protocol)) {
            out.write("001e# service=git-upload-pack\n0000".getBytes(StandardCharsets.US_ASCII));
        }
        out.write(speaking(protocol).bytes("upload-pack", "--stateless-rpc", "--advertise-refs", "."));
    }

    /** Answers {@code git-upload-pack}. Git makes the pack no faster than {@code out} takes it. */
    public void serve(String protocol, byte[] request, OutputStream out) throws IOException {
        Process process = speaking(protocol).start("upload-pack", "--stateless-rpc", ".");
        // Git may answer before it has read all of a long request, and must never wait on a full pipe.
        Thread feeder = Daemons.named("upload-pack").newThread(() -> feed(process, request));
        try (InputStream pack = process.getInputStream()) {
            feeder.start();
            byte[] buffer = new byte[1 << 16];
            for (int read = pack.read(buffer); read >= 0; read = pack.read(buffer)) {
                out.write(buffer, 0, read);
                // While it counts objects, git sends a few bytes now and then to keep the client waiting.
                out.flush();
            }
        } finally {
            Git.kill(process);
        }
    }

    private static void feed(Process process, byte[] request) {
        try (InputStream complaints = process.getErrorStream()) {
            try (OutputStream in = process.getOutputStream()) {
                in.write(request);
            }
            complaints.transferTo(OutputStream.nullOutputStream());
        } catch (IOException expected) {
            // Git has ended, and has told the client why.
        }
    }

    private Git speaking(String protocol) {
        return isVersion2(protocol) ? git.withEnv(Map.of("GIT_PROTOCOL", "version=2")) : git;
    }

    private static boolean isVersion2(String protocol) {
        return protocol.contains("version=2");
    }
}
