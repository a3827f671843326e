package dev.ttfleet.common.text;

import java.io.File;
import java.util.regex.Pattern;

/** Tells a variable that holds a secret from one that holds none. Many are neither for sure. */
public final class Secrecy {
    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i)TOKEN(?!IZER|S)|SECRET|PASS(WORD|WD|PHRASE)|CREDENTIAL|COOKIE|WEBHOOK|(API|ACCESS|PRIVATE)_?KEY|(^|_)(KEY|PASS|PAT|AUTH|DSN)($|_)");
    private static final Pattern SECRET_VALUE = Pattern.compile(
            "://[^/@\\s]+:[^/@\\s]+@|-----BEGIN |^(hf_|ttf_|gh[pousr]_|github_pat_|glpat-|sk-|xox[a-z]-|AKIA|eyJ)[\\w-]{16}");
    private static final Pattern PLAIN_VALUE = Pattern.compile(
            "(?i)[-+]?[\\d.,]{0,10}|true|false|enabled|disabled|\\w+://[\\w.-]+(:\\d+)?/?|:*(/[\\w .+@~,=/-]*:*)++");

    /** The settings of tt-metal and of common tools. */
    private static final Pattern PLAIN_NAME = Pattern.compile(
            "(?i)(TT|TTNN|TTMLIR|TTXLA|CCACHE|CMAKE|OMP|PYTEST|LOGURU)_\\w+|PYTHON\\w+|\\w*PATH|ARCH_NAME|CHIP_ARCH|WH_ARCH_YAML|MESH_DEVICE|CC|CXX|TERM|TZ|NO_PROXY");

    private Secrecy() {}

    public static boolean looksSecret(String name, String value) {
        return SECRET_VALUE.matcher(value).find()
                || (SECRET_NAME.matcher(name).find() && !value.matches("(?i)\\d{0,5}|true|false") && !isFile(value));
    }

    public static boolean isHarmless(String name, String value) {
        return !looksSecret(name, value)
                && (PLAIN_NAME.matcher(name).matches()
                        || PLAIN_VALUE.matcher(value).matches());
    }

    /** A key in base64 may start with a slash too. */
    private static boolean isFile(String value) {
        return value.startsWith("/") && new File(value).exists();
    }
}
