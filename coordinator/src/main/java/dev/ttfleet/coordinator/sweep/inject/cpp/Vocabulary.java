package dev.ttfleet.coordinator.sweep.inject.cpp;

import dev.ttfleet.common.text.Resource;
import dev.ttfleet.coordinator.sweep.model.ActorRole;
import dev.ttfleet.coordinator.sweep.model.SiteOptions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;

/** Which calls synchronise, and for which roles: {@code vocabulary.txt}, which explains its words, and a job's own. */
public final class Vocabulary {
    private static final Pattern WORD = Pattern.compile("(?:(\\w*)(::|\\.))?([\\w*]+)(?:@(-?\\d+))?");
    private static final Map<String, List<String>> BUILT_IN = load();

    /**
     * One word.
     *
     * @param scope the qualifier or the receiver's type that it needs; empty for any
     * @param operand from 1, or -1 for the last: the one that must not be zero. 0 for none
     */
    public record Term(String name, String scope, boolean method, int operand, List<ActorRole> roles, boolean builtIn) {
        boolean names(String call) {
            return FilenameUtils.wildcardMatch(call, name) || FilenameUtils.wildcardMatch(bare(call), name);
        }

        /** Whether a call of this name has the right form, leaving aside its receiver's type. */
        public boolean fits(Use use) {
            boolean form = use.isMethod()
                    ? method || !scope.isEmpty()
                    : scope.isEmpty() ? !method : scope.equals(use.qualifier());
            return form && (operand == 0 || operandIsSet(use.arguments()));
        }

        private boolean operandIsSet(List<List<CppToken>> operands) {
            int index = operand < 0 ? operands.size() - 1 : operand - 1;
            List<CppToken> chosen = index >= 0 && index < operands.size() ? operands.get(index) : List.of();
            String text = chosen.stream().map(CppToken::text).collect(Collectors.joining());
            return !text.matches("|0[xb]?0*|false|[\\w:]*_NONE")
                    || operands.stream()
                            .flatMap(List::stream)
                            .anyMatch(it -> it.text().endsWith("SET_DVALID"));
        }
    }

    private final List<Term> terms = new ArrayList<>();
    private final List<Term> recordArguments = section("records-arguments");
    private final List<Term> recordNext = section("records-next");
    private final List<Term> anchors = section("swept-first");
    private final List<Term> startUp = section("start-up");
    private final List<Term> ignored = section("ignored");
    private final Map<String, List<Term>> byName = new HashMap<>();
    private final Map<String, Boolean> ignoredNames = new HashMap<>();

    public Vocabulary(List<SiteOptions.Word> own) {
        BUILT_IN.forEach((heading, words) -> {
            if (!heading.contains("-") && !heading.equals("ignored")) {
                List<ActorRole> roles = Pattern.compile(",")
                        .splitAsStream(heading)
                        .flatMap(it -> group(it).orElseGet(() -> role(it)).stream())
                        .toList();
                words.forEach(word -> terms.add(term(word, roles, true)));
            }
        });
        terms.sort(Comparator.comparing(it -> it.name().contains("*")));
        terms.addAll(
                0, own.stream().map(it -> term(it.call(), it.roles(), false)).toList());
    }

    /** The roles that {@code compute}, {@code dataflow} or {@code any} stands for. */
    public static Optional<List<ActorRole>> group(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "compute" -> Optional.of(List.of(ActorRole.UNPACK, ActorRole.MATH, ActorRole.PACK));
            case "dataflow" -> Optional.of(List.of(ActorRole.READER, ActorRole.WRITER));
            case "any" -> Optional.of(List.of(ActorRole.values()));
            default -> Optional.empty();
        };
    }

    public static boolean isFirmwareHeader(String path) {
        return BUILT_IN.getOrDefault("firmware-headers", List.of()).contains(path.substring(path.lastIndexOf('/') + 1));
    }

    /** The terms with this name, best first. */
    public List<Term> named(String call) {
        return byName.computeIfAbsent(
                call, unused -> terms.stream().filter(it -> it.names(call)).toList());
    }

    boolean isType(String name) {
        return terms.stream().anyMatch(it -> it.scope().equals(name));
    }

    public boolean isAnchor(String call) {
        return anchors.stream().anyMatch(it -> FilenameUtils.wildcardMatch(call, it.name()));
    }

    public boolean startsUp(String function) {
        return startUp.stream().anyMatch(it -> it.names(function));
    }

    boolean ignores(String name) {
        return ignoredNames.computeIfAbsent(name, unused -> ignored.stream().anyMatch(it -> it.names(name)));
    }

    public boolean recordsArguments(Use use) {
        return isAmong(recordArguments, use);
    }

    public boolean recordsNext(Use use) {
        return isAmong(recordNext, use);
    }

    private static boolean isAmong(List<Term> recorders, Use use) {
        return use.isCall()
                && !use.isMethod()
                && recorders.stream().anyMatch(it -> it.names(use.name()) && it.fits(use));
    }

    private static String bare(String call) {
        return call.length() > 2 && call.startsWith("_") && call.endsWith("_")
                ? call.substring(1, call.length() - 1)
                : call;
    }

    private static List<ActorRole> role(String word) {
        return List.of(ActorRole.valueOf(word.toUpperCase(Locale.ROOT)));
    }

    private static List<Term> section(String heading) {
        return BUILT_IN.getOrDefault(heading, List.of()).stream()
                .map(it -> term(it, List.of(), true))
                .toList();
    }

    private static Term term(String word, List<ActorRole> roles, boolean builtIn) {
        Matcher parts = WORD.matcher(word);
        if (!parts.matches()) {
            throw new IllegalArgumentException(word + " names no call");
        }
        String scope = Objects.requireNonNullElse(parts.group(1), "");
        int operand = parts.group(4) == null ? 0 : Integer.parseInt(parts.group(4));
        return new Term(parts.group(3), scope, ".".equals(parts.group(2)), operand, roles, builtIn);
    }

    private static Map<String, List<String>> load() {
        var sections = new LinkedHashMap<String, List<String>>();
        Resource.text(Vocabulary.class, "vocabulary.txt")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split(": ", 2))
                .forEach(parts -> sections.computeIfAbsent(parts[0], unused -> new ArrayList<>())
                        .addAll(List.of(parts[1].split(" +", -1))));
        return sections;
    }
}
