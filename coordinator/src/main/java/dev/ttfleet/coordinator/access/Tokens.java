package dev.ttfleet.coordinator.access;

import dev.ttfleet.common.api.Role;
import dev.ttfleet.common.api.TokenView;
import dev.ttfleet.common.disk.AtomicFile;
import dev.ttfleet.common.http.Token;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.ConflictException;
import dev.ttfleet.coordinator.job.NotFoundException;
import dev.ttfleet.coordinator.store.DataLayout;
import dev.ttfleet.coordinator.store.Database;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Named, revocable tokens. Only their hashes are stored. Any thread may call: {@link #check}, {@link #valid} and
 * {@link #list} answer from memory, while {@link #create} and {@link #revoke} wait for the disk.
 */
public final class Tokens implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._@-]{0,63}");
    private static final List<Role> FIRST = List.of(Role.ADMIN, Role.AGENT);

    private final Path data;
    private final Database database;
    private final @Nullable String pin;
    private volatile Map<String, TokenView> byHash = Map.of();

    private Tokens(Path data, Database database, @Nullable String pin) {
        this.data = data;
        this.database = database;
        this.pin = pin;
    }

    static Tokens open(Path data, @Nullable String pin) throws IOException {
        var tokens = new Tokens(data, Database.open(new DataLayout(data).database()), pin);
        try {
            tokens.load();
            for (Role role : FIRST) {
                tokens.provide(role);
            }
        } catch (IOException | RuntimeException e) {
            tokens.close();
            throw e;
        }
        return tokens;
    }

    /** Who holds a token, unless it is unknown, revoked or expired. */
    public Optional<Caller> check(String token) {
        String hash = hashOf(Token.parse(token));
        return live(hash).map(it -> new Caller(it.name(), it.role(), hash));
    }

    /** Whether a token that once passed {@link #check} still would. */
    public boolean valid(Caller caller) {
        return live(caller.hash()).isPresent();
    }

    /** How much longer a caller's token is valid, if it expires. */
    public Optional<Duration> timeLeft(Caller caller) {
        return live(caller.hash()).map(TokenView::expires).map(end -> Duration.between(Instant.now(), end));
    }

    public List<TokenView> list() {
        return byHash.values().stream()
                .sorted(Comparator.comparing(TokenView::name))
                .toList();
    }

    /**
     * Makes a token; the reply is the only place that it ever stands. The name of one that is revoked or expired may be used again. Throws
     * {@link IllegalArgumentException} or {@link ConflictException}.
     */
    public synchronized TokenView create(@Nullable String name, @Nullable Role role, @Nullable Duration lasts) {
        if (name == null || !NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "a token needs a name of up to 64 letters, digits and . _ @ -, starting with a letter or digit");
        }
        if (role == null) {
            throw new IllegalArgumentException("a token needs a role: admin, user, viewer or agent");
        }
        if (named(name).filter(Tokens::isLive).isPresent()) {
            throw new ConflictException(
                    "there is a token named " + name + " already; revoke it or choose another name");
        }
        Token token = Token.random(pin);
        Instant expires = lasts == null ? null : now().plus(lasts);
        return new TokenView(name, role, store(name, role, token, expires), null, expires, token.text());
    }

    /** Safe to repeat. Throws {@link NotFoundException}, or {@link ConflictException} for the last admin token. */
    public synchronized TokenView revoke(String name) {
        TokenView token = named(name).orElseThrow(() -> new NotFoundException("there is no token named " + name));
        List<TokenView> admins = list().stream()
                .filter(it -> it.role() == Role.ADMIN && it.revoked() == null && it.expires() == null)
                .toList();
        if (admins.equals(List.of(token))) {
            throw new ConflictException(name + " is the last admin token; create another before you revoke it");
        }
        database.update("UPDATE tokens SET revoked = ? WHERE name = ? AND revoked IS NULL", now().toString(), name);
        load();
        return named(name).orElseThrow();
    }

    @Override
    public synchronized void close() {
        database.close();
    }

    /**
     * Sees to one of the two first tokens. Its file is written before its hash is stored, and a file without a stored
     * hash is adopted, so a crash between the two loses nothing. An emptied file asks for a new token; a missing one
     * does not, since its token may be in use elsewhere.
     */
    private void provide(Role role) throws IOException {
        String name = Json.word(role);
        Path file = data.resolve(name + ".token");
        String held = Files.exists(file) ? Files.readString(file).strip() : null;
        if (held != null && held.isEmpty()) {
            database.update("DELETE FROM tokens WHERE name = ?", name);
            load();
        }
        boolean known = named(name).isPresent();
        if (known && held == null) {
            return;
        }
        Token token = held == null || held.isEmpty()
                ? Token.random(pin)
                : new Token(Token.parse(held).secret(), pin);
        if (!token.text().equals(held)) {
            AtomicFile.writeDurably(file, (token.text() + "\n").getBytes(StandardCharsets.UTF_8));
        }
        if (!known) {
            store(name, role, token, null);
        }
    }

    private Instant store(String name, Role role, Token token, @Nullable Instant expires) {
        Instant created = now();
        database.update(
                "INSERT OR REPLACE INTO tokens(name, role, hash, created, expires) VALUES (?, ?, ?, ?, ?)",
                name,
                Json.word(role),
                hashOf(token),
                created.toString(),
                expires == null ? null : expires.toString());
        load();
        return created;
    }

    private void load() {
        byHash = database
                .query("SELECT hash, name, role, created, revoked, expires FROM tokens", row -> {
                    String revoked = row.getString(5);
                    String expires = row.getString(6);
                    Role role = Role.valueOf(row.getString(3).toUpperCase(Locale.ROOT));
                    return Map.entry(
                            row.getString(1),
                            new TokenView(
                                    row.getString(2),
                                    role,
                                    Instant.parse(row.getString(4)),
                                    revoked == null ? null : Instant.parse(revoked),
                                    expires == null ? null : Instant.parse(expires),
                                    null));
                })
                .stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private Optional<TokenView> live(String hash) {
        return Optional.ofNullable(byHash.get(hash)).filter(Tokens::isLive);
    }

    private static boolean isLive(TokenView token) {
        return token.revoked() == null
                && (token.expires() == null || token.expires().isAfter(Instant.now()));
    }

    private Optional<TokenView> named(String name) {
        return byHash.values().stream().filter(it -> it.name().equals(name)).findAny();
    }

    /** A secret is 192 random bits, so a plain hash is as hard to reverse as a slow one. */
    private static String hashOf(Token token) {
        return DigestUtils.sha256Hex(token.secret());
    }

    private static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS);
    }
}
