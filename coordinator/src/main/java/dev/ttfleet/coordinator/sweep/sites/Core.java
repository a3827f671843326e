package dev.ttfleet.coordinator.sweep.sites;

/** A Tensix core, by its absolute logical coordinates. */
public record Core(int x, int y) {
    @Override
    public String toString() {
        return x + "," + y;
    }
}
