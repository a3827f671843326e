package dev.ttfleet.coordinator.source;

import dev.ttfleet.common.api.Upload;
import dev.ttfleet.common.text.Credentials;
import dev.ttfleet.coordinator.job.SourceException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Where a repository is. Its {@link #toString} has no credentials. */
final class Remote {
    private static final Pattern URL_OR_SCP = Pattern.compile("[^/]*:.*");
    private static final Pattern STRAY_PASSWORD = Pattern.compile("[^/]*://[^/@\\[:]*:(?!\\d*/)[^@/?#]*[/?#][^@]*@.*");

    private final String url;

    private Remote(String url) {
        this.url = url;
    }

    /** Checks what a user or a {@code .gitmodules} wrote. A relative path counts from {@code base}. */
    static Remote of(String typed, @Nullable Path base) {
        if (typed.isBlank() || typed.length() > 2000 || typed.chars().anyMatch(Character::isISOControl)) {
            throw new SourceException("a repository must be a URL or a path, on one line");
        }
        if (typed.startsWith("-")) {
            throw new SourceException("a repository cannot start with -, as git's options do");
        }
        if (typed.matches("(?i)(ext|fd)::.*")) {
            throw new SourceException("the ext:: and fd:: transports are not allowed; give a URL or a path");
        }
        if (STRAY_PASSWORD.matcher(typed).matches()) {
            throw new SourceException("the password in the URL has a character that must be percent-encoded");
        }
        if (typed.startsWith("/") || URL_OR_SCP.matcher(typed).matches()) {
            return new Remote(typed);
        }
        if (typed.startsWith("~/")) {
            return new Remote(System.getProperty("user.home") + typed.substring(1));
        }
        if (base == null) {
            throw new SourceException(
                    typed + " is a relative path; give a URL, or an absolute path on the coordinator");
        }
        return new Remote(base.resolve(path(typed)).normalize().toString());
    }

    /** With credentials: for git alone. */
    String url() {
        return url;
    }

    /** Whether it exists only as what clients have sent. */
    boolean isUpload() {
        return url.startsWith(Upload.SCHEME);
    }

    /** Present if the repository is on this machine. */
    Optional<Path> folder() {
        String path = url.replaceFirst("^file://", "");
        return path.startsWith("/") ? Optional.of(path(path)) : Optional.empty();
    }

    /** The same for every set of credentials, and safe as a file name and in a URL. */
    String mirrorName() {
        String address = toString().replaceFirst("^file://", "").replaceFirst("/+$", "");
        String last = address.replaceFirst("/?\\.git$", "")
                .replaceFirst(".*[/:]", "")
                .replaceAll("[^A-Za-z0-9_-]+", "-")
                .replaceFirst("^[_-]+", "");
        return (last.isEmpty() ? "repo" : last.substring(0, Math.min(40, last.length()))) + "-"
                + DigestUtils.sha256Hex(address).substring(0, 12);
    }

    /** The URL of one of its submodules, which may be relative to its own. */
    Remote resolve(String submoduleUrl) {
        if (!submoduleUrl.startsWith("./") && !submoduleUrl.startsWith("../")) {
            return of(submoduleUrl, null);
        }
        String from = url.replaceFirst("/+$", "");
        String rest = submoduleUrl;
        while (rest.startsWith("./") || rest.startsWith("../")) {
            if (rest.startsWith("../")) {
                from = parent(from, submoduleUrl);
            }
            rest = rest.substring(rest.indexOf('/') + 1);
        }
        return of(from + (from.endsWith(":") ? "" : "/") + rest, null);
    }

    /** Never climbs past the host, so that credentials stay with the host that they were given for. */
    private String parent(String address, String submoduleUrl) {
        int scheme = address.indexOf("://");
        int slash = address.lastIndexOf('/');
        if (slash >= (scheme < 0 ? 0 : scheme + 3)) {
            return address.substring(0, slash);
        }
        if (scheme < 0 && address.contains(":") && !address.endsWith(":")) {
            return address.substring(0, address.indexOf(':') + 1);
        }
        throw new SourceException(submoduleUrl + " leads above the root of " + this);
    }

    private static Path path(String typed) {
        try {
            return Path.of(typed);
        } catch (InvalidPathException e) {
            throw new SourceException(typed + " is not a path in the coordinator's locale; start it with LANG=C.UTF-8");
        }
    }

    @Override
    public String toString() {
        return Credentials.strip(url);
    }
}
