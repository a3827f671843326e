package dev.ttfleet.agent.run;

/** While it is open, a halt interrupts the thread that opened it. The interrupt does not outlive it. */
final class Interruption implements AutoCloseable {
    private final Thread thread = Thread.currentThread();
    private boolean open = true;

    Interruption(StopRequest stopRequest) {
        var unused = stopRequest.whenSoon().thenRun(this::interrupt);
    }

    private synchronized void interrupt() {
        if (open) {
            thread.interrupt();
        }
    }

    @Override
    public synchronized void close() {
        open = false;
        Thread.interrupted();
    }
}
