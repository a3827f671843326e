package dev.ttfleet.cli.contract;

import dev.ttfleet.common.json.Json;
import dev.ttfleet.common.yaml.Value;
import java.lang.reflect.InvocationTargetException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.mockito.Mockito;

/**
 * Notes what a parser asks of a file: the keys that it allows at each place, and the words and ranges of their values. A
 * list's items have the list's path, and a key of the user's own is a star.
 */
final class Questions {
    final Map<String, Set<String>> keys = new TreeMap<>();
    final Map<String, Set<String>> words = new TreeMap<>();
    final Map<String, List<Integer>> ranges = new TreeMap<>();

    Value about(Value value, String path) {
        return Mockito.mock(Value.class, call -> {
            Object[] arguments = call.getMethod().getParameterCount() == 0 ? null : call.getRawArguments();
            var method = call.getMethod();
            try {
                return noted(method.getName(), arguments, method.invoke(value, arguments), path);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }

    private Object noted(String question, Object[] arguments, Object answer, String path) {
        switch (question) {
            case "only" -> keys.computeIfAbsent(path, it -> new TreeSet<>()).addAll(List.of((String[]) arguments[0]));
            case "choice" ->
                words.put(
                        path,
                        Stream.of(((Class<?>) arguments[0]).getEnumConstants())
                                .map(it -> Json.word((Enum<?>) it))
                                .collect(Collectors.toSet()));
            case "integer" -> ranges.put(path, List.of((Integer) arguments[0], (Integer) arguments[1]));
            default -> {}
        }
        String below = arguments != null && arguments[0] instanceof String key ? path + "." + key : path;
        if (answer instanceof Value value) {
            return about(value, below);
        }
        if (answer instanceof Optional<?> found) {
            return found.map(it -> about((Value) it, below));
        }
        if (answer instanceof List<?> items) {
            return items.stream().map(it -> about((Value) it, path)).toList();
        }
        if (answer instanceof Map<?, ?> entries) {
            var watched = new LinkedHashMap<Object, Value>();
            entries.forEach((key, value) -> watched.put(key, about((Value) value, path + ".*")));
            return watched;
        }
        return answer;
    }
}
