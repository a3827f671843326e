package dev.ttfleet.coordinator.sweep.inject.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.coordinator.sweep.model.ActorRole;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where hooks go. In each sample {@code @} is a hook, and {@code «} and {@code »} are braces that come with one. */
class ShapesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "tensix_sync(); @ work();",
                "MATH((llk_math_dest_section_done<A, B<C>>())); @",
                "MATH(\n (llk_math_dest_section_done<A, /* ); */\n B>(1, // )\n 2))); @",
                "MATH(x = mailbox_read(0); @ ) work();",
                "MATH({ tensix_sync(); @ mop_sync(); @ }) work();",
                "MATH(({ tensix_sync(); @ mop_sync(); })); @",
                "PACK((tensix_sync())); PACK(tensix_sync();) UNPACK({ tensix_sync(); })",
                "if (a) «MATH((tensix_sync())); @» else work();",
                "if (a) MATH(«tensix_sync(); @» ) else work();",
                "if (a) «tensix_sync(); @» else if (b) «mop_sync(); @» else «tensix_sync(); @»",
                "if (a) if (b) «tensix_sync(); @» else work();",
                "if constexpr (a) [[likely]] { tensix_sync(); @ }",
                "for (int i = 0; i < n; ++i) «tensix_sync(); @» work();",
                "_Pragma(\"GCC unroll 2\") for (;;) «tensix_sync(); @»",
                "do «tensix_sync(); @» while (a);",
                "while (semaphore_read(1) > 0); @ do { } while (!mailbox_not_empty(0)); @",
                "switch (a) { case A::B: tensix_sync(); @ break; default: done: mop_sync(); @ }",
                "cfg_write(Page{1, {2}}, {.a = 3}); @",
                "int x = mailbox_read(0) + mailbox_read(1); @ Page p{mailbox_read(2)}; @",
                "int x = ({ work(); mailbox_read(0); }); @",
                "auto f = [&]<int N>(int a = 1) mutable -> Pair<A, B> { tensix_sync(); @ }; f(1);",
                "auto unused = [] { tensix_sync(); };",
                "each(rows[1], [=](int row) { if (row) «mop_sync(); @» });",
                "struct Guard { ~Guard() { tensix_sync(); @ } }; Guard guard;",
                "ZONE(\"a\") «tensix_sync(); @»",
                "v_if (a) { tensix_sync(); @ } v_else { mop_sync(); @ } v_endif;",
                "work(\"tensix_sync();\", R\"(\"; mop_sync();)\"); /* mop_sync(); */ void tensix_sync(); int mop_sync;",
                "ASSERT(semaphore_read(1) == 0); DeviceZoneScopedN(\"a\");",
                "TTI_SETRWC(p_setrwc::CLR_NONE, 0); TTI_SETRWC(p_setrwc::CLR_AB, 0); @",
                "TTI_UNPACR_NOP(SrcA, UNP_ZEROSRC); TTI_UNPACR_NOP(SrcA, p::UNP_SET_DVALID); @",
                "ckernel_template::run(); @ other::run(); run(); ckernel_template t(1); t.run(); @",
                "\n#ifdef ARCH_A\n tensix_sync(); @\n#else\n tensix_sync(); @\n#endif\n",
                "if (a)\n#ifdef A\n «tensix_sync(); @»\n#else\n «mop_sync(); @»\n#endif\n else «mop_sync(); @»",
                "cfg_write(\n#ifdef A\n 1\n#else\n 2\n#endif\n ); @",
                "\n#if 0\n it's mop_sync();\n#elif defined(TRISC_PACK) || COMPILE_FOR_TRISC != 1\n mop_sync();\n#else\n mop_sync(); @\n#endif\n",
                "\n#define BOTH() \\\n tensix_sync(); \\\n mop_sync()\n BOTH(); @",
                "\n#define ONCE() do { tensix_sync(); } while (0)\n#define ALIAS mop_sync\n if (a) «ONCE(); @» ALIAS(); @",
            })
    void hooksFollowStatements(String sample) {
        assertThat(Kernels.body(bare(sample)).hooked(ActorRole.MATH)).isEqualTo(spelt(sample));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@ tensix_sync(); @ @ mop_sync(); @",
                "if (a) ««@ tensix_sync(); @»»",
                "@ if (semaphore_read(0)) work(); @ return mailbox_read(0);",
            })
    void hooksOnBothSidesNest(String sample) {
        String hooked = Kernels.body(bare(sample))
                .options("{placements: [after, before]}")
                .hooked(ActorRole.MATH);

        assertThat(hooked).isEqualTo(spelt(sample));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "if (semaphore_read(0)) work(); => head of an if",
                "return mailbox_read(0); => jumps or returns",
                "if (a) MATH(work(); mop_sync()); => wrapper of several statements",
                "#define TWO() work(); mop_sync()\n if (a) TWO(); => macro of several statements",
                "#define SYNC() mop_sync();\n SYNC() work(); => without a semicolon",
                "#ifdef A\n cfg_write(1,\n#endif\n 2); => cuts in two",
                "#ifdef A\n if (a) {\n#else\n if (b) { mop_sync();\n#endif\n } => leaves a bracket open",
            })
    void unsafeShapesAreRefusedWithAReason(String sample) {
        String[] parts = sample.split(" => ", -1);
        Kernels kernels = Kernels.body(parts[0]);

        assertThat(kernels.sites(ActorRole.MATH)).isEmpty();
        assertThat(kernels.refusals(ActorRole.MATH)).singleElement().asString().contains(parts[1]);
    }

    @Test
    void commonMethodNamesNeedTheReceiversType() {
        Kernels kernels = Kernels.of("""
                using Buffer = experimental::CircularBuffer;
                struct Counter { void set(int) {} };
                Semaphore<> global(0);
                template <class T> void pass(T& known, T& unknown) { known.reserve_back(1); known.push_back(1); unknown.wait(1); }
                void kernel_main() {
                    Buffer a(0), b(1);
                    std::vector<int> list;
                    std::array<Buffer, 2> many;
                    Counter counter;
                    auto made = Semaphore<Kind::A>(3);
                    b.push_back(1); list.push_back(1); counter.set(1); many[1].pop_front(1);
                    made.template up<true>(1); global.wait(1); DataflowBuffer(2).pop_front(1);
                    pass(a, b);
                }
                """);

        assertThat(kernels.sites(ActorRole.READER))
                .containsExactly(
                        "push_back",
                        "pop_front",
                        "up",
                        "wait",
                        "pop_front:2",
                        "k.cpp:pass:reserve_back",
                        "k.cpp:pass:push_back");
        assertThat(kernels.refusals(ActorRole.READER))
                .singleElement()
                .asString()
                .startsWith("k.cpp:pass:wait its receiver's type");
    }

    @Test
    void aClassThatExtendsABufferIsOne() {
        Kernels kernels = Kernels.of(
                "struct In : CircularBuffer {}; void kernel_main() { In in; in.wait_front(1); in.pop_front(1); }");

        assertThat(kernels.sites(ActorRole.WRITER)).containsExactly("wait_front", "pop_front");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "struct Sync { void operator()(int a) const { step(); } }; void kernel_main() { Sync sync; sync(1); }",
                "struct Sync { void operator()(); }; void Sync::operator()() { step(); } Sync sync; void kernel_main() { sync(); }",
                "struct Sync { void operator()() { step(); } }; template <class F> void run(F f) { f(); } void kernel_main() { run(Sync{}); }",
                "struct Port { int operator[](int a) { step(); } }; struct Op { Port port; void go() { port[1]; } }; void kernel_main() { Op op; op.go(); }",
                "void kernel_main() { struct Sync { void operator()() { step(); } }; Sync sync; sync(); }",
                "struct Guard { ~Guard() { step(); } }; void kernel_main() { Guard guard; }",
                "struct Op { Op() : a(1), b{step()} {} int a, b; }; void kernel_main() { Op op; }",
                "struct Base { Base(int a) { step(); } }; struct Op : Base { Op() : Base(1) {} }; void kernel_main() { Op op; }",
                "struct Lock { Lock(int a) { step(); } }; struct Op { Lock lock; Op(); }; Op::Op() : lock(1) {} void kernel_main() { Op op; }",
            })
    void operatorsAndInitialisersAreFollowed(String source) {
        Kernels kernels = Kernels.of("int step() { mop_sync(); return 1; }\n" + source);
        assertThat(kernels.sites(ActorRole.MATH)).containsExactly("k.cpp:step:mop_sync");
        assertThat(kernels.refusals(ActorRole.MATH)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "struct Op { int a; Op() : a(mailbox_read(0)) {} }; void kernel_main() { Op op; } => constructor's initialisers",
                "void operator<<(Port a, int b) { mop_sync(); } void kernel_main() { port << 1; } => overloaded operator",
                "struct Sync { void operator()() { TTI_STALLWAIT(1, 2); } }; void kernel_main() { Sync sync; load_replay_buf(0, 1, sync); } => replay recording",
                "void kernel_main() { struct Sync { void operator()() { TTI_STALLWAIT(1, 2); } }; Sync sync; lltt::record(0, 1); sync(); } => replay recording",
            })
    void whatOperatorsAndInitialisersHideIsRefused(String sample) {
        String[] parts = sample.split(" => ", -1);
        Kernels kernels = Kernels.of(parts[0]);
        assertThat(kernels.sites(ActorRole.MATH)).isEmpty();
        assertThat(kernels.refusals(ActorRole.MATH)).singleElement().asString().contains(parts[1]);
    }

    @Provide
    Arbitrary<String> wreckage() {
        return Arbitraries.of(
                        "{",
                        "}",
                        "(",
                        ")",
                        "[",
                        "]",
                        ";",
                        "<",
                        ">",
                        "=",
                        ":",
                        ".",
                        "::",
                        ",",
                        "if",
                        "else",
                        "do",
                        "while",
                        "case",
                        "MATH(",
                        "PACK(",
                        "mop_sync()",
                        "auto f",
                        "f",
                        "struct S",
                        "template",
                        "lltt::record(0, 1)",
                        "load_replay_buf(",
                        "\n#if A\n",
                        "\n#else\n",
                        "\n#endif\n",
                        "\n#define f",
                        "\n#\n",
                        "\n",
                        "operator")
                .list()
                .ofMaxSize(40)
                .map(parts -> String.join(" ", parts));
    }

    @Property(seed = "4", tries = 500)
    void brokenCodeIsScannedAndEditedWithoutLosingAByte(@ForAll("wreckage") String text) {
        String source = "void kernel_main() { f(); }\nvoid f() { " + text + " }";
        Kernels kernels = Kernels.of(source);

        String hooked = kernels.hooked(ActorRole.MATH).replaceAll("[@{}\\s]", "");

        assertThat("voidkernel_main()" + hooked).isEqualTo(source.replaceAll("[{}\\s]", ""));
        assertThat(kernels.sites(ActorRole.MATH)).doesNotHaveDuplicates();
    }

    private static String bare(String sample) {
        return sample.replaceAll("[@«»]", "");
    }

    private static String spelt(String sample) {
        return sample.replace("«", "{ ")
                .replace("»", " }")
                .replaceAll("\\s+", " ")
                .strip();
    }
}
