package dev.ttfleet.coordinator.sweep.inject.cpp;

import java.util.ArrayList;
import java.util.List;

/**
 * A file as one actor's compiler may see it. Arms that its processor rules out are gone, and all the others stay, one
 * after another: only the compiled kernel can show which of them is live.
 */
public final class Arms {
    private final List<CppToken> tokens;
    private final PreprocessorCondition condition;
    private final List<String> includes = new ArrayList<>();
    private final List<List<CppToken>> defines = new ArrayList<>();
    private final List<CppToken> setAside = new ArrayList<>();
    private final List<CppToken> kept = new ArrayList<>();
    private int at;
    private int arms;

    public Arms(List<CppToken> tokens, PreprocessorCondition condition) {
        this.tokens = tokens;
        this.condition = condition;
        while (at < tokens.size()) {
            kept.addAll(arm(0, true));
            directive();
        }
    }

    public Code code() {
        return new Code(kept);
    }

    /** Each with its quotes or angle brackets. */
    public List<String> includes() {
        return includes;
    }

    /** The tokens after each {@code #define}. */
    public List<List<CppToken>> defines() {
        return defines;
    }

    /** Where arms leave brackets open, only the first can be parsed. These are the others' tokens. */
    public List<CppToken> setAside() {
        return setAside;
    }

    /** Reads up to the directive that ends the arm. */
    private List<CppToken> arm(int number, boolean live) {
        var code = new ArrayList<CppToken>();
        while (at < tokens.size()) {
            if (tokens.get(at).kind() != CppToken.Kind.DIRECTIVE) {
                code.add(tokens.get(at++).in(number));
                continue;
            }
            String name = tokens.get(at + 1).text();
            if (name.startsWith("el") || name.equals("endif")) {
                break;
            }
            List<CppToken> directive = directive();
            if (name.startsWith("if")) {
                code.addAll(group(directive, live));
            } else if (live && directive.size() > 1 && name.equals("include")) {
                includes.add(directive.get(1).text());
            } else if (live && directive.size() > 1 && name.equals("define")) {
                defines.add(directive.subList(1, directive.size()));
            }
        }
        return live ? code : List.of();
    }

    private List<CppToken> group(List<CppToken> opening, boolean live) {
        var code = new ArrayList<CppToken>();
        boolean open = live;
        boolean whole = true;
        for (List<CppToken> head = opening;
                !head.isEmpty() && !head.get(0).text().equals("endif");
                head = directive()) {
            long truth = condition.of(new Code(head)).orElse(-1);
            List<CppToken> arm = arm(++arms, open && truth != 0);
            open &= truth != 1;
            boolean balanced = isBalanced(arm);
            if (whole || balanced) {
                code.addAll(arm);
            } else {
                setAside.addAll(arm);
            }
            whole &= balanced;
        }
        return code;
    }

    private static boolean isBalanced(List<CppToken> arm) {
        int depth = 0;
        for (CppToken token : arm) {
            depth += switch (token.text()) {
                case "(", "[", "{" -> 1;
                case ")", "]", "}" -> -1;
                default -> 0;
            };
        }
        return depth == 0;
    }

    /** Reads a directive, and returns it without its {@code #}. Empty at the end of the file. */
    private List<CppToken> directive() {
        if (at >= tokens.size()) {
            return List.of();
        }
        int from = at + 1;
        while (tokens.get(at).kind() != CppToken.Kind.END) {
            at++;
        }
        return tokens.subList(from, at++);
    }
}
