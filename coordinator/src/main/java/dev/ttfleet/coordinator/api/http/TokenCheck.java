package dev.ttfleet.coordinator.api.http;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.access.Caller;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lets a request in by its token. It runs on the event loop. */
final class TokenCheck {
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

    private final Function<String, Optional<Caller>> callers;

    /** {@code callers} says who holds a token, from memory. */
    TokenCheck(Function<String, Optional<Caller>> callers) {
        this.callers = callers;
    }

    Caller admit(@Nullable String authorization, Role needed) {
        Matcher bearer = BEARER.matcher(Objects.toString(authorization, ""));
        if (!bearer.matches()) {
            throw new HttpError(
                    401, "no token was given; set TTFLEET_TOKEN, or send the header Authorization: Bearer TOKEN");
        }
        Caller caller = callers.apply(bearer.group(1))
                .orElseThrow(() -> new HttpError(
                        401, "the token is unknown or revoked, or has expired; ask an admin for a new one"));
        if (!caller.role().covers(needed)) {
            throw new HttpError(
                    403,
                    "the token " + caller.name() + " has the role " + Json.word(caller.role())
                            + ", and this needs the role " + Json.word(needed));
        }
        return caller;
    }
}
