package dev.ttfleet.agent.process;

import com.sun.jna.LastErrorException;
import com.sun.jna.NativeLong;
import java.io.IOException;
import java.io.InputStream;

/** The reading end of a pipe that the C library made. For one thread. */
final class PipeInput extends InputStream {
    private final int descriptor;
    private byte[] chunk = new byte[0];
    private boolean closed;

    PipeInput(int descriptor) {
        this.descriptor = descriptor;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (closed) {
            throw new IOException("the pipe is closed");
        }
        chunk = chunk.length < length ? new byte[length] : chunk;
        while (length > 0) {
            try {
                int count = Libc.read(descriptor, chunk, new NativeLong(length)).intValue();
                System.arraycopy(chunk, 0, buffer, offset, count);
                return count == 0 ? -1 : count;
            } catch (LastErrorException e) {
                if (e.getErrorCode() != Libc.EINTR) {
                    throw new IOException(e.getMessage(), e);
                }
            }
        }
        return 0;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            Libc.close(descriptor);
        }
    }
}
