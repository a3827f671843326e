package dev.ttfleet.coordinator.sweep.sites;

import java.util.List;

/**
 * The instruction that a delay repeats.
 *
 * @param tensix whether {@code code} is a C++ constant that gives a Tensix instruction's word, or else RISC-V assembly
 * @param roles those that may issue it
 */
public record Filler(String name, boolean tensix, String code, List<Role> roles) {
    public static final Filler TTI_NOP =
            new Filler("tti_nop", true, "TT_OP_NOP", List.of(Role.UNPACK, Role.MATH, Role.PACK));
    public static final Filler RISC_NOP = new Filler("risc_nop", false, "nop", List.of(Role.values()));

    // The unpacker NOPs are words because their macro takes other arguments on Wormhole than on Blackhole.
    static final List<Filler> BUILT_IN = List.of(
            TTI_NOP,
            RISC_NOP,
            new Filler("sfpnop", true, "TT_OP_SFPNOP", List.of(Role.MATH)),
            new Filler("unpacr0", true, "0x43000002", List.of(Role.UNPACK)),
            new Filler("unpacr1", true, "0x43800002", List.of(Role.UNPACK)));

    public Filler {
        roles = List.copyOf(roles);
    }

    /** Tensix NOPs for a compute thread, RISC-V NOPs for a reader or writer. */
    public static Filler usual(Role role) {
        return role.compute() ? TTI_NOP : RISC_NOP;
    }
}
