package dev.ttfleet.common.work;

/** A Tensix core, by its absolute logical coordinates. */
public record TensixCore(int x, int y) {
    @Override
    public String toString() {
        return x + "," + y;
    }
}
