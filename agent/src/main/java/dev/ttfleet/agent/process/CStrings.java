package dev.ttfleet.agent.process;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** A C array of strings that ends with a null, in one allocation. */
final class CStrings implements AutoCloseable {
    private final Memory memory;

    CStrings(List<String> strings) {
        List<byte[]> encoded = strings.stream()
                .map(it -> (it + "\0").getBytes(StandardCharsets.UTF_8))
                .toList();
        int table = Native.POINTER_SIZE * (encoded.size() + 1);
        var image = ByteBuffer.allocate(
                        table + encoded.stream().mapToInt(it -> it.length).sum())
                .order(ByteOrder.nativeOrder());
        memory = new Memory(image.capacity());
        image.position(table);
        for (int i = 0; i < encoded.size(); i++) {
            image.putLong(i * Long.BYTES, Pointer.nativeValue(memory) + image.position());
            image.put(encoded.get(i));
        }
        memory.write(0, image.array(), 0, image.capacity());
    }

    Pointer array() {
        return memory;
    }

    Pointer get(int index) {
        return memory.getPointer((long) index * Native.POINTER_SIZE);
    }

    @Override
    public void close() {
        memory.close();
    }
}
