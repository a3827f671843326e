package dev.ttfleet.cli.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/** The caller's variables, and the folders that they name. */
public record Environment(Map<String, String> variables) {
    /** An empty variable counts as unset. */
    public Optional<String> get(String name) {
        return Optional.ofNullable(variables.get(name)).map(String::strip).filter(it -> !it.isEmpty());
    }

    public Path configFolder() {
        return folder("XDG_CONFIG_HOME", ".config");
    }

    public Path cacheFolder() {
        return folder("XDG_CACHE_HOME", ".cache");
    }

    /** Where reports go by default, which is outside any checkout. */
    public Path stateFolder() {
        return folder("XDG_STATE_HOME", ".local/state");
    }

    /** Makes a folder under {@code TMPDIR}, which the JDK by itself ignores. Only the owner can enter it. */
    public Path newScratchFolder(String prefix) throws IOException {
        Path parent = Path.of(get("TMPDIR").orElse(System.getProperty("java.io.tmpdir")));
        String name = prefix + HexFormat.of().toHexDigits(new SecureRandom().nextInt());
        return Files.createDirectory(
                parent.toAbsolutePath().resolve(name),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** Read from the kernel, because the JDK would ask a name server. */
    public static String hostName() throws IOException {
        return Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0);
    }

    private Path folder(String variable, String underHome) {
        return get(variable)
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElseGet(() -> Path.of(get("HOME").orElse(System.getProperty("user.home")), underHome))
                .resolve("ttfleet");
    }
}
