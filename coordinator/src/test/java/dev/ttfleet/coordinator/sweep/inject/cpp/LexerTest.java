package dev.ttfleet.coordinator.sweep.inject.cpp;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class LexerTest {
    private static final List<String> TOKENS = List.of(
            "cb_wait_front",
            "R",
            "u8",
            "größe",
            "1'000'000",
            "0x1p-3",
            "1.e+5f",
            ".5",
            "'\\''",
            "'\"'",
            "\"a\\\"b // c\"",
            "\"/* \\\\\"",
            "::",
            "->",
            "<",
            ">",
            "(",
            ")",
            "{",
            "}",
            ";",
            "/",
            "*",
            "&&",
            "==");
    private static final List<String> GAPS =
            List.of(" ", "\t", "\n", "\r\n", "\r", " /* \" ' \n // */", " // it's \\\n still a comment\n", " /***/");

    private record Piece(String token, String gap) {}

    @Provide
    Arbitrary<List<Piece>> pieces() {
        return Combinators.combine(Arbitraries.of(TOKENS), Arbitraries.of(GAPS))
                .as(Piece::new)
                .list()
                .ofMaxSize(30);
    }

    @Provide
    Arbitrary<byte[]> junk() {
        return Arbitraries.of(
                        "\"", "'", "\\", "\n", "\r", "/", "*", "R\"x(", ")x\"", "#", "include", "<", "1", "é", "\0",
                        " ")
                .list()
                .ofMaxSize(40)
                .map(parts -> String.join("", parts).getBytes(StandardCharsets.ISO_8859_1));
    }

    @Property(seed = "1", tries = 300)
    void tokensComeBackWithTheirBytesAndLines(@ForAll("pieces") List<Piece> pieces, @ForAll boolean mark) {
        byte[] source = utf8((mark ? "\uFEFF" : "") + joined(pieces));
        List<CppToken> tokens = Lexer.tokens(source);

        assertThat(tokens)
                .map(it -> new String(source, it.from(), it.to() - it.from(), StandardCharsets.UTF_8))
                .isEqualTo(pieces.stream().map(Piece::token).toList());
        for (CppToken token : tokens) {
            String before = new String(source, 0, token.from(), StandardCharsets.UTF_8);
            assertThat(token.line()).isEqualTo((before + ".").lines().count());
        }
    }

    @Property(seed = "2", tries = 300)
    void aContinuationAnywhereChangesNoToken(@ForAll("pieces") List<Piece> pieces, @ForAll int place) {
        String source = joined(pieces).replace("\\\n", "").replace("\r\n", "\n");
        int at = Math.floorMod(place, source.length() + 1);

        assertThat(texts(source.substring(0, at) + "\\ \r\n" + source.substring(at)))
                .isEqualTo(texts(source));
    }

    @Property(seed = "3", tries = 500)
    void anyBytesGiveOrderedTokensAndClosedDirectives(@ForAll("junk") byte[] source) {
        int end = 0;
        int open = 0;
        for (CppToken token : Lexer.tokens(source)) {
            assertThat(token.from()).isBetween(end, token.to());
            end = token.to();
            open += token.kind() == CppToken.Kind.DIRECTIVE ? 1 : token.kind() == CppToken.Kind.END ? -1 : 0;
            assertThat(open).isBetween(0, 1);
        }
        assertThat(end).isLessThanOrEqualTo(source.length);
        assertThat(open).isZero();
    }

    @Test
    void rawStringEndsOnlyAtItsOwnDelimiter() {
        assertThat(texts("u8R\"x(a)\" // )\\\nx\" )x\" b")).hasSize(2).endsWith("b");
    }

    @Test
    void directiveRunsThroughContinuationsAndComments() {
        assertThat(texts("/* */ # define A \\\n b /* \n */ c\nd # e\n#include <x//y.h>\n#error don't\nf"))
                .containsExactly(
                        "#",
                        "define",
                        "A",
                        "b",
                        "c",
                        "",
                        "d",
                        "#",
                        "e",
                        "#",
                        "include",
                        "<x//y.h>",
                        "",
                        "#",
                        "error",
                        "don",
                        "'t",
                        "",
                        "f");
    }

    private static String joined(List<Piece> pieces) {
        return pieces.stream().map(it -> it.token() + it.gap()).collect(Collectors.joining());
    }

    private static List<String> texts(String source) {
        return Lexer.tokens(utf8(source)).stream().map(CppToken::text).toList();
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
