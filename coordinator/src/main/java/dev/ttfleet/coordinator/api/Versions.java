package dev.ttfleet.coordinator.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ttfleet.common.api.Release;
import dev.ttfleet.common.link.Protocol;
import dev.ttfleet.coordinator.api.http.HttpError;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns away agents that speak another protocol, and remembers which, for the operator. Any thread may call. */
final class Versions {
    private static final Logger LOG = LoggerFactory.getLogger(Versions.class);
    private static final int MAX_REMEMBERED = 10_000;
    private static final int LONGEST_SHOWN = 253;

    private final Map<String, String> refusals = new ConcurrentHashMap<>();

    /** Looks only at {@code protocol}, {@code release} and {@code host}: another protocol may shape the rest otherwise. */
    void check(JsonNode enrolment) {
        if (!enrolment.path("protocol").isInt()) {
            throw new HttpError(400, "the body is not an enrolment: it names no protocol");
        }
        int protocol = enrolment.path("protocol").intValue();
        String host = shown(enrolment.path("host").asText());
        if (protocol == Protocol.VERSION) {
            refusals.remove(host);
            return;
        }
        boolean older = protocol < Protocol.VERSION;
        String why =
                "the agent on %s (ttfleet %s) speaks protocol %s, and the coordinator (ttfleet %s) speaks %s; upgrade ttfleet on %s"
                        .formatted(
                                host,
                                shown(enrolment.path("release").asText("of an unknown release")),
                                protocol,
                                Release.version(),
                                Protocol.VERSION,
                                older ? host : "the coordinator's host");
        if (refusals.size() >= MAX_REMEMBERED) {
            refusals.clear();
        }
        if (!why.equals(refusals.put(host, why))) {
            LOG.warn("Refused: {}", why);
        }
        throw new HttpError(older ? Protocol.OUTDATED : 409, why);
    }

    /** Why a host's agent was turned away, unless it has been let in since. */
    Optional<String> refusalOf(String host) {
        return Optional.ofNullable(refusals.get(host));
    }

    private static String shown(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_SHOWN)).replaceAll("\\p{Cntrl}", "?");
    }
}
