package dev.ttfleet.coordinator.bisect.pins;

import dev.ttfleet.common.work.Breakage;
import dev.ttfleet.common.work.Result;
import java.util.List;

/**
 * The errors of an uplift whose failed build is the very regression. Below it, only a build that fails in the same way is
 * bad: other errors come from changes of the dependency that the uplift has allowed for.
 *
 * @param errors their essences, in the build's order; empty where every failed build counts alike
 */
record UpliftErrors(List<String> errors) {
    static final UpliftErrors NONE = new UpliftErrors(List.of());

    static UpliftErrors of(Result build) {
        Breakage broken = build.breakage();
        return broken == null
                ? NONE
                : new UpliftErrors(
                        broken.errors().stream().map(Breakage::essence).toList());
    }

    boolean known() {
        return !errors.isEmpty();
    }

    /** Goes by the first errors, since a parallel build may stop before some, and its last ones are the same for any cause. */
    boolean showsIn(Result build) {
        UpliftErrors other = of(build);
        return known()
                && other.known()
                && (other.errors.contains(errors.get(0)) || errors.contains(other.errors.get(0)));
    }
}
