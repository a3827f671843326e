package dev.ttfleet.agent.board.discovery;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/** Locks that let one reset run at a time, and a tt-smi snapshot only while this agent uses no card. */
public final class CardLocks {
    private final ReentrantReadWriteLock host = new ReentrantReadWriteLock();
    private final ReentrantLock resets = new ReentrantLock(true);
    private final Set<String> beingReset = ConcurrentHashMap.newKeySet();

    /** Does work on boards, beside other such work but never beside {@link #ifIdle}. */
    public <T> T onBoards(Supplier<T> work) {
        host.readLock().lock();
        try {
            return work.get();
        } finally {
            host.readLock().unlock();
        }
    }

    /** Does work only if this agent does none on any board, and starts none meanwhile. */
    void ifIdle(Runnable work) {
        if (host.writeLock().tryLock()) {
            try {
                work.run();
            } finally {
                host.writeLock().unlock();
            }
        }
    }

    /** Resets one group at a time: tt-smi opens other cards too, and a reset can renumber what another has looked up. */
    public <T> T resetting(List<String> pci, Supplier<T> work) {
        resets.lock();
        beingReset.addAll(pci);
        try {
            return work.get();
        } finally {
            pci.forEach(beingReset::remove);
            resets.unlock();
        }
    }

    public boolean anyReset() {
        return resets.isLocked();
    }

    boolean beingReset(String pci) {
        return beingReset.contains(pci);
    }
}
