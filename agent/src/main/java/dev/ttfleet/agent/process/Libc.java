package dev.ttfleet.agent.process;

import com.sun.jna.LastErrorException;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.NativeLong;
import com.sun.jna.Pointer;

/** The C library's calls that {@link Spawned} makes. Its first use throws a {@link LinkageError} if one is missing. */
final class Libc {
    static final int EINTR = 4;
    static final int O_RDONLY = 0;
    static final int O_CLOEXEC = 0x80000;
    static final short POSIX_SPAWN_SETSIGMASK = 0x08;
    static final short POSIX_SPAWN_SETSID = 0x80;

    /** More than a {@code sigset_t}, a {@code posix_spawnattr_t} or a {@code posix_spawn_file_actions_t} takes. */
    static final int OPAQUE_BYTES = 512;

    static {
        Native.register(Libc.class, NativeLibrary.getProcess());
    }

    private Libc() {}

    /** Does nothing but load the class. */
    static void link() {}

    static native int pipe2(int[] ends, int flags);

    static native NativeLong read(int descriptor, byte[] buffer, NativeLong count) throws LastErrorException;

    static native int close(int descriptor);

    static native int kill(int pid, int signal);

    static native int waitpid(int pid, int[] status, int options) throws LastErrorException;

    static native int posix_spawn(
            int[] pid, Pointer program, Pointer actions, Pointer attributes, Pointer arguments, Pointer variables);

    static native int posix_spawnattr_init(Pointer attributes);

    static native int posix_spawnattr_setflags(Pointer attributes, short flags);

    static native int posix_spawnattr_setsigmask(Pointer attributes, byte[] signals);

    static native int posix_spawnattr_destroy(Pointer attributes);

    static native int posix_spawn_file_actions_init(Pointer actions);

    static native int posix_spawn_file_actions_adddup2(Pointer actions, int from, int to);

    static native int posix_spawn_file_actions_addopen(
            Pointer actions, int descriptor, Pointer path, int flags, int mode);

    static native int posix_spawn_file_actions_addchdir_np(Pointer actions, Pointer path);

    /** Since glibc 2.34. */
    static native int posix_spawn_file_actions_addclosefrom_np(Pointer actions, int first);

    static native int posix_spawn_file_actions_destroy(Pointer actions);
}
