package dev.ttfleet.coordinator.sweep.model;

import java.util.List;

/**
 * The instruction that a delay repeats.
 *
 * @param tensix whether {@code code} is a C++ constant that gives a Tensix instruction's word, or else RISC-V assembly
 * @param roles those that may issue it
 */
public record Filler(String name, boolean tensix, String code, List<ActorRole> roles) {
    public static final Filler TTI_NOP =
            new Filler("tti_nop", true, "TT_OP_NOP", List.of(ActorRole.UNPACK, ActorRole.MATH, ActorRole.PACK));
    public static final Filler RISC_NOP = new Filler("risc_nop", false, "nop", List.of(ActorRole.values()));

    // The unpacker NOPs are words because their macro takes other arguments on Wormhole than on Blackhole.
    public static final List<Filler> BUILT_IN = List.of(
            TTI_NOP,
            RISC_NOP,
            new Filler("sfpnop", true, "TT_OP_SFPNOP", List.of(ActorRole.MATH)),
            new Filler("unpacr0", true, "0x43000002", List.of(ActorRole.UNPACK)),
            new Filler("unpacr1", true, "0x43800002", List.of(ActorRole.UNPACK)));

    public Filler {
        roles = List.copyOf(roles);
    }

    /** Tensix NOPs for a compute thread, RISC-V NOPs for a reader or writer. */
    public static Filler usual(ActorRole role) {
        return role.compute() ? TTI_NOP : RISC_NOP;
    }
}
