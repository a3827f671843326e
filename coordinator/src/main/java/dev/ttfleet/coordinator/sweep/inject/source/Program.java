package dev.ttfleet.coordinator.sweep.inject.source;

import dev.ttfleet.coordinator.sweep.inject.cpp.Arms;
import dev.ttfleet.coordinator.sweep.inject.cpp.Body;
import dev.ttfleet.coordinator.sweep.inject.cpp.Code;
import dev.ttfleet.coordinator.sweep.inject.cpp.CppToken;
import dev.ttfleet.coordinator.sweep.inject.cpp.Outline;
import dev.ttfleet.coordinator.sweep.inject.cpp.PreprocessorCondition;
import dev.ttfleet.coordinator.sweep.inject.cpp.Receivers;
import dev.ttfleet.coordinator.sweep.inject.cpp.Routine;
import dev.ttfleet.coordinator.sweep.inject.cpp.StatementParser;
import dev.ttfleet.coordinator.sweep.inject.cpp.Use;
import dev.ttfleet.coordinator.sweep.inject.cpp.Vocabulary;
import dev.ttfleet.coordinator.sweep.model.Kernel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A kernel and all that it includes, as one actor's compiler may see them. */
final class Program {
    private final Kernel kernel;
    private final boolean llkTest;
    private final Vocabulary vocabulary;
    private final Map<String, SourceTree.File> files = new LinkedHashMap<>();
    private final Map<String, List<String>> includes = new HashMap<>();
    private final Map<String, List<CppToken>> setAside = new HashMap<>();
    private final Map<String, List<Routine>> byName = new HashMap<>();
    private final Map<String, List<Routine>> byFile = new HashMap<>();
    private final Set<String> classes = new HashSet<>();
    private final Set<String> missing = new TreeSet<>();
    private final Set<String> firmware = new HashSet<>();
    private final Map<Routine, Body> bodies = new HashMap<>();
    private final Set<String> defaulted = new HashSet<>();
    private final Map<Use, List<Routine>> targets = new HashMap<>();
    private final Receivers receivers;
    private final CompilerInput input;

    Program(
            Kernel kernel,
            SourceTree.File source,
            boolean llkTest,
            SourceTree tree,
            Vocabulary vocabulary,
            CompilerInput input) {
        this.input = input;
        this.kernel = kernel;
        this.llkTest = llkTest;
        this.vocabulary = vocabulary;
        this.receivers = new Receivers(vocabulary, byFile, classes);
        var condition = new PreprocessorCondition(kernel, llkTest);
        read(source, tree, condition);
        // The firmware, a generated file or a macro may have included more. The firmware's own source is no part of the
        // kernel.
        for (String path : input.lines().keySet()) {
            if (!path.matches("(?s).*\\.(c|cc|cpp|S)")) {
                Optional<SourceTree.File> file = path.startsWith("/") ? Optional.empty() : tree.file(path);
                file.ifPresent(it -> read(it, tree, condition));
                if (file.isEmpty()) {
                    missing.add(path);
                }
            }
        }
        files.keySet().stream().filter(Vocabulary::isFirmwareHeader).forEach(this::markFirmware);
    }

    private void read(SourceTree.File file, SourceTree tree, PreprocessorCondition condition) {
        String path = file.path();
        if (files.putIfAbsent(path, file) != null) {
            return;
        }
        var arms = new Arms(file.tokens(), condition);
        var included = new ArrayList<String>();
        for (String include : arms.includes()) {
            List<SourceTree.File> found = tree.included(include, path, kernel.file(), input);
            if (found.isEmpty()
                    && include.startsWith("\"")
                    && !input.complete()
                    && !input.generated().contains(SourceTree.name(include))) {
                missing.add(SourceTree.name(include));
            }
            for (SourceTree.File header : found) {
                included.add(header.path());
                read(header, tree, condition);
            }
        }
        Code code = arms.code();
        var outline = new Outline(path, code, 0, code.size(), null);
        includes.put(path, included);
        setAside.put(path, arms.setAside());
        byFile.put(path, outline.routines());
        classes.addAll(outline.classes());
        defaulted.addAll(outline.defaulted());
        Stream.concat(outline.routines().stream(), arms.defines().stream().map(it -> Outline.macro(path, it)))
                .forEach(it -> byName.computeIfAbsent(it.name(), unused -> new ArrayList<>())
                        .add(it));
    }

    private void markFirmware(String path) {
        if (firmware.add(path)) {
            includes.getOrDefault(path, List.of()).forEach(this::markFirmware);
        }
    }

    Kernel kernel() {
        return kernel;
    }

    boolean llkTest() {
        return llkTest;
    }

    Vocabulary vocabulary() {
        return vocabulary;
    }

    Receivers receivers() {
        return receivers;
    }

    Map<String, SourceTree.File> files() {
        return files;
    }

    List<String> missing() {
        return List.copyOf(missing);
    }

    boolean isFirmware(String path) {
        return firmware.contains(path);
    }

    /** The tokens inside a routine that had to be left out; see {@link Arms#setAside}. */
    List<CppToken> setAside(Routine routine) {
        Code code = routine.code();
        return setAside.getOrDefault(routine.file(), List.of()).stream()
                .filter(it -> it.from() > code.token(routine.head()).from()
                        && it.to() < code.token(routine.end()).to())
                .toList();
    }

    /** More than one where {@code #if} arms each define it. */
    List<Routine> entries() {
        return (llkTest ? Stream.of("run_kernel") : Stream.of("kernel_main", "MAIN"))
                .flatMap(name -> byName.getOrDefault(name, List.of()).stream())
                .filter(it -> it.kind() == Routine.Kind.FUNCTION)
                .toList();
    }

    /** The functions that are known to have given code to the kernel, whether or not a scan sees how they are called. */
    List<Routine> compiled() {
        return files.keySet().stream()
                .filter(path -> !isFirmware(path))
                .flatMap(path -> byFile.getOrDefault(path, List.of()).stream())
                .filter(it -> input.compiled(it.file(), it.firstLine(), it.lastLine()))
                .toList();
    }

    CompilerInput input() {
        return input;
    }

    Body body(Routine routine) {
        return bodies.computeIfAbsent(routine, it -> {
            Body body = StatementParser.parse(it, kernel.role(), vocabulary);
            body.locals().stream()
                    .filter(local -> local.kind() == Routine.Kind.METHOD)
                    .forEach(local -> classes.add(local.scope()));
            return body;
        });
    }

    /** The overloaded operators, but for those of local classes. */
    List<Routine> operators() {
        return byName.getOrDefault(Routine.OPERATOR, List.of());
    }

    /** All that a use may run. Only the number of arguments tells overloads apart, so this errs towards too many. */
    List<Routine> targets(Routine caller, Use use) {
        return targets.computeIfAbsent(use, unused -> {
            List<Routine> visible = visible(caller, use);
            List<Routine> fitting = visible.stream()
                    .filter(it -> visible.size() > 1 && takes(it, use))
                    .toList();
            return Stream.concat((fitting.isEmpty() ? visible : fitting).stream(), implied(caller, use))
                    .distinct()
                    .toList();
        });
    }

    /** What runs without being named: the operators of a class wherever it or a variable of it shows, and a member's constructors. */
    private Stream<Routine> implied(Routine caller, Use use) {
        List<Routine> operators = named(caller, Routine.OPERATOR);
        boolean initialiser = use.at() < caller.from();
        if (operators.isEmpty() && !initialiser) {
            return Stream.empty();
        }
        String type = classes.contains(use.name())
                ? use.name()
                : receivers.typeOfVariable(caller, use).orElse("");
        return Stream.concat(
                        operators.stream(),
                        initialiser && !type.equals(use.name()) ? named(caller, type).stream() : Stream.empty())
                .filter(it -> isMethod(it) && it.scope().equals(type));
    }

    private boolean takes(Routine routine, Use use) {
        int given = use.isCall() ? use.code().arity(use.open()) : -1;
        int taken = routine.arity();
        return given < 0 || taken < 0 || given == taken || (given < taken && defaulted.contains(routine.name()));
    }

    private List<Routine> named(Routine caller, String name) {
        var named = new ArrayList<>(byName.getOrDefault(name, List.of()));
        for (Routine scope = caller; scope != null; scope = scope.outer()) {
            for (Routine local : body(scope).locals()) {
                if (local.name().equals(name)) {
                    named.add(local);
                }
            }
        }
        return named;
    }

    private List<Routine> visible(Routine caller, Use use) {
        List<Routine> named = named(caller, use.name());
        if (named.isEmpty() || use.qualifier().equals("std")) {
            return List.of();
        }
        if (use.isMethod()) {
            String type = receivers.typeOf(caller, use).orElse("");
            return !use.isCall() || type.equals(Receivers.STANDARD)
                    ? List.of()
                    : preferring(type, named.stream().filter(this::isMethod).toList());
        }
        if (!use.qualifier().isEmpty()) {
            return preferring(use.qualifier(), named);
        }
        boolean inClass = isMethod(caller.outermost());
        boolean variable = !use.isCall() && !classes.contains(use.name()) && receivers.isVariable(caller, use);
        List<Routine> visible = named.stream()
                .filter(it -> !isMethod(it) || inClass || it.name().equals(it.scope()))
                .filter(it -> !variable || it.outer() != null || it.declares("["))
                .toList();
        return inClass ? preferring(caller.outermost().scope(), visible) : visible;
    }

    private boolean isMethod(Routine routine) {
        return routine.kind() == Routine.Kind.METHOD || classes.contains(routine.scope());
    }

    private static List<Routine> preferring(String scope, List<Routine> routines) {
        List<Routine> inScope =
                routines.stream().filter(it -> it.scope().equals(scope)).toList();
        return inScope.isEmpty() ? routines : inScope;
    }
}
