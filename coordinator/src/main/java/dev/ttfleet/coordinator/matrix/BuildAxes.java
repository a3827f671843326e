package dev.ttfleet.coordinator.matrix;

import dev.ttfleet.common.work.Build;
import dev.ttfleet.common.work.Source;
import dev.ttfleet.common.yaml.Value;
import dev.ttfleet.coordinator.job.JobSpec;
import dev.ttfleet.coordinator.job.Sources;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the axes that a matrix's build reads. */
final class BuildAxes {
    private static final int MOST_FILES = 200;
    private static final Pattern TOOLCHAIN = Pattern.compile("CC|CXX|CMAKE_\\w+|[A-Z]+FLAGS");
    private static final Pattern SCRIPT = Pattern.compile(".*\\.(sh|bash|mk|cmake)");

    private BuildAxes() {}

    /** {@code matrix.build_axes}, or else those named in the build's commands, or in the files that they run. */
    static List<String> read(JobSpec spec, Value section, AxesReader axes, Sources sources) {
        Build build = spec.tree().build();
        Optional<Value> given = section.optional("build_axes");
        if (given.isPresent()) {
            if (build == null) {
                throw given.get().refuse("needs a build");
            }
            given.get().list().forEach(name -> axes.indexOf(name.text(), name));
            return given.get().list().stream()
                    .map(Value::text)
                    .filter(it -> !it.equals(MatrixPlan.REF))
                    .toList();
        }
        List<String> names = axes.axes().stream()
                .map(MatrixPlan.Axis::name)
                .filter(it -> !it.equals(MatrixPlan.REF))
                .toList();
        if (build == null || names.isEmpty()) {
            return List.of();
        }
        String commands = build.command() + "\n" + Objects.toString(build.fetch(), "");
        var text = new StringBuilder(commands);
        axes.trees().values().forEach(tree -> text.append(scripts(commands, tree.source(), sources)));
        return names.stream()
                .filter(name -> TOOLCHAIN.matcher(name).matches()
                        || Pattern.compile("\\b" + Pattern.quote(name) + "\\b")
                                .matcher(text)
                                .find())
                .toList();
    }

    /** The text of the files that the commands name, and of the scripts that those name in turn. */
    private static String scripts(String commands, Source source, Sources sources) {
        var paths = new ArrayList<String>();
        List<String> words = words(commands).toList();
        words.forEach(word -> note(word, paths));
        for (String folder : Stream.concat(Stream.of("."), words.stream()).toList()) {
            Map.of("make", "/Makefile", "cmake", "/CMakeLists.txt")
                    .forEach((tool, file) -> note(words.contains(tool) ? folder + file : "", paths));
        }
        var text = new StringBuilder();
        for (int i = 0; i < Math.min(paths.size(), MOST_FILES); i++) {
            Path path = Path.of(paths.get(i));
            String content = sources.read(source, paths.get(i))
                    .map(it -> new String(it, StandardCharsets.UTF_8))
                    .orElse("");
            text.append('\n').append(content);
            words(content).forEach(word -> {
                if (SCRIPT.matcher(word).matches()) {
                    note(word, paths);
                    note(path.resolveSibling(word.replaceFirst("^\\w*/", "")).toString(), paths);
                } else if (word.equals("make") || word.equals("cmake")) {
                    note(word.equals("make") ? "Makefile" : "CMakeLists.txt", paths);
                }
            });
        }
        return text.toString();
    }

    private static Stream<String> words(String text) {
        return Stream.of(text.split("[^\\w./+-]+"));
    }

    /** Adds a word that could be a path inside the tree. */
    private static void note(String word, List<String> paths) {
        String path = word.replaceFirst("^(\\.?/)+", "");
        if (path.matches("\\w[\\w.+-]*(/\\w[\\w.+-]*)*") && !paths.contains(path)) {
            paths.add(path);
        }
    }
}
