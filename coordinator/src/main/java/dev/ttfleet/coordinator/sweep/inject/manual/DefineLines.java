package dev.ttfleet.coordinator.sweep.inject.manual;

import dev.ttfleet.common.work.Edit;
import dev.ttfleet.coordinator.sweep.inject.cpp.CppToken;
import dev.ttfleet.coordinator.sweep.inject.cpp.Lexer;
import dev.ttfleet.coordinator.sweep.model.ManualHooks;
import dev.ttfleet.coordinator.sweep.model.NamedDelay;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/** Finds and rewrites the {@code #define} lines of hand-placed hooks. */
public final class DefineLines {
    private static final Pattern MACRO = Pattern.compile("([RW]_)?NOP_(COUNT|POS)|NOP_THREAD");

    private DefineLines() {}

    /** A macro that is defined in several arms of an {@code #if} is found once for each. */
    public static ManualHooks.HookedFile in(String path, byte[] content) {
        List<CppToken> tokens = Lexer.tokens(content);
        var defines = new ArrayList<ManualHooks.Define>();
        for (int at = 0; at + 3 < tokens.size(); at++) {
            CppToken macro = tokens.get(at + 2);
            CppToken first = tokens.get(at + 3);
            boolean takesArguments = first.text().equals("(") && first.from() == macro.to();
            if (tokens.get(at).kind() == CppToken.Kind.DIRECTIVE
                    && tokens.get(at + 1).text().equals("define")
                    && MACRO.matcher(macro.text()).matches()
                    && !takesArguments) {
                int from = first.kind() == CppToken.Kind.END ? macro.to() : first.from();
                int to = tokens.subList(at + 2, tokens.size()).stream()
                        .takeWhile(it -> it.kind() != CppToken.Kind.END)
                        .mapToInt(CppToken::to)
                        .max()
                        .orElse(from);
                defines.add(new ManualHooks.Define(macro.text(), from, to - from));
            }
        }
        return new ManualHooks.HookedFile(path, DigestUtils.sha256Hex(content), defines);
    }

    public static List<Edit> edits(ManualHooks hooks, List<NamedDelay> delays) {
        return hooks.files().stream()
                .map(file -> edit(file, hooks.values(file, delays)))
                .toList();
    }

    private static Edit edit(ManualHooks.HookedFile file, Map<String, Integer> values) {
        var splices = new ArrayList<Edit.Splice>();
        for (ManualHooks.Define define : file.defines()) {
            String gap = define.length() == 0 ? " " : "";
            splices.add(
                    new Edit.Splice(define.offset(), define.length(), gap + values.getOrDefault(define.macro(), 0)));
        }
        return new Edit(file.path(), file.sha256(), splices);
    }
}
