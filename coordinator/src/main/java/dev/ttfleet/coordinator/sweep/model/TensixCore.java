package dev.ttfleet.coordinator.sweep.model;

/** A Tensix core, by its absolute logical coordinates. */
public record TensixCore(int x, int y) {
    @Override
    public String toString() {
        return x + "," + y;
    }
}
