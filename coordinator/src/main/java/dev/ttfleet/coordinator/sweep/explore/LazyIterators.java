package dev.ttfleet.coordinator.sweep.explore;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Joins iterators without reading ahead, which {@code Stream.flatMap} does when it is iterated. */
public final class LazyIterators {
    private LazyIterators() {}

    public static <T> Iterator<T> concat(Iterator<T> first, Iterator<T> second) {
        return flatten(List.of(first, second).iterator());
    }

    public static <T> Iterator<T> flatten(Iterator<Iterator<T>> parts) {
        return new Iterator<>() {
            private Iterator<T> part = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                while (!part.hasNext() && parts.hasNext()) {
                    part = parts.next();
                }
                return part.hasNext();
            }

            @Override
            public T next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return part.next();
            }
        };
    }

    /** Takes from each part its share in turn, until all are used up. */
    public static <T> Iterator<T> inTurns(List<Iterator<T>> parts, List<Integer> shares) {
        return flatten(IntStream.iterate(
                        0, turn -> parts.stream().anyMatch(Iterator::hasNext), turn -> (turn + 1) % parts.size())
                .mapToObj(
                        turn -> stream(parts.get(turn)).limit(shares.get(turn)).iterator())
                .iterator());
    }

    public static <T> Stream<T> stream(Iterator<T> items) {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(items, Spliterator.ORDERED), false);
    }
}
