package dev.ttfleet.coordinator.api.http;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.text.Credentials;
import dev.ttfleet.common.yaml.BadInputException;
import dev.ttfleet.coordinator.job.ConflictException;
import dev.ttfleet.coordinator.job.NotFoundException;
import dev.ttfleet.coordinator.job.SourceException;
import dev.ttfleet.coordinator.store.DiskReserve;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends a request with a status and {@code {"error": message}}. */
public final class HttpError extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(HttpError.class);

    private final int status;

    public HttpError(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    /** What the client is told of a failure. One that is not the client's doing is logged in full. */
    static HttpError of(Throwable failure, String request) {
        Throwable cause = failure;
        while (cause instanceof CompletionException && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof HttpError error) {
            return error;
        }
        int status = statusOf(cause);
        if (status != 500) {
            return new HttpError(status, String.valueOf(cause.getMessage()));
        }
        LOG.error("Cannot answer {}", request, cause);
        String why =
                Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
        return new HttpError(status, "the coordinator failed to answer: " + why + "; its log has the details");
    }

    private static int statusOf(Throwable cause) {
        if (cause instanceof BadInputException) {
            return 400;
        }
        if (cause instanceof NotFoundException) {
            return 404;
        }
        if (cause instanceof ConflictException) {
            return 409;
        }
        if (cause instanceof DiskReserve.FullException) {
            return 507;
        }
        return cause instanceof SourceException ? 422 : 500;
    }

    public int status() {
        return status;
    }

    byte[] json() {
        return Json.bytes(Map.of("error", Credentials.strip(String.valueOf(getMessage()))));
    }
}
