package dev.loadstar.spi.support;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.spi.backend.Warehouse;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The locks beside an embedded warehouse, each on one byte of one file. The only way to test a lock is to take it, and a
 * build fails if BUILD is taken. So whoever asks whether a build runs tests RUNNING instead, for which a build waits.
 */
record LockFile(Path path) {
    private static final long BUILD = 0;
    private static final long RUNNING = 1;
    private static final long OPENING = 2;
    private static final int LONGEST_NOTE = 256;
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(10);

    /** Closing any channel to a file frees the process's locks on it, so this process never opens a held one twice. */
    private static final Map<Path, FileChannel> HELD = new HashMap<>();

    /** Guards {@link #HELD}, and is held for as long as any other channel is open. */
    private static final ReentrantLock GUARD = new ReentrantLock();

    private interface Work<T> {
        T run() throws IOException;
    }

    /** The build lock; empty if another build has it. */
    Optional<Closeable> take() throws IOException {
        return guarded(() -> {
            if (HELD.containsKey(path)) {
                return Optional.empty();
            }
            FileChannel channel = FileChannel.open(
                    path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
            try {
                if (channel.tryLock(BUILD, 1, false) == null) {
                    return Optional.empty();
                }
                channel.truncate(0);
                await(channel, RUNNING, false);
                HELD.put(path, channel);
                return Optional.<Closeable>of(() -> release(channel));
            } finally {
                if (!HELD.containsKey(path)) {
                    channel.close();
                }
            }
        });
    }

    private void release(FileChannel channel) throws IOException {
        guarded(() -> {
            channel.close();
            return HELD.remove(path, channel);
        });
    }

    /** Leaves a note for onlookers, if this process holds the build lock. */
    void write(String note) throws IOException {
        guarded(() -> {
            FileChannel channel = HELD.get(path);
            return channel == null ? 0 : channel.write(StandardCharsets.UTF_8.encode(note), 0);
        });
    }

    /** The note of the build that holds the lock, which may be blank; empty if no build does. */
    Optional<String> holder() throws IOException {
        return guarded(() -> {
            FileChannel own = HELD.get(path);
            if (own != null) {
                return Optional.of(note(own));
            }
            if (!Files.exists(path)) {
                return Optional.empty();
            }
            try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
                return channel.tryLock(RUNNING, 1, true) == null ? Optional.of(note(channel)) : Optional.empty();
            }
        });
    }

    private static String note(FileChannel channel) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(LONGEST_NOTE);
        channel.read(bytes, 0);
        return StandardCharsets.UTF_8.decode(bytes.flip()).toString();
    }

    /** Waits while a writer is opening the warehouse; a writer also waits for readers. The same thread must close it, and soon. */
    Closeable awaitTurn(Warehouse.Access access) throws IOException {
        boolean reader = access == Warehouse.Access.READ;
        Closeable leave = GUARD::unlock;
        GUARD.lock();
        try {
            if (!HELD.containsKey(path) && Files.exists(path)) {
                FileChannel channel =
                        FileChannel.open(path, reader ? StandardOpenOption.READ : StandardOpenOption.WRITE);
                leave = () -> {
                    try {
                        channel.close();
                    } finally {
                        GUARD.unlock();
                    }
                };
                await(channel, OPENING, reader);
            }
            return leave;
        } catch (IOException | RuntimeException e) {
            leave.close();
            throw e;
        }
    }

    /** These locks are held for a moment only and guard no data, so after a while it goes on without. */
    private static void await(FileChannel channel, long position, boolean shared) throws IOException {
        long start = System.nanoTime();
        while (channel.tryLock(position, 1, shared) == null && System.nanoTime() - start < PATIENCE.toNanos()) {
            Cancellation.check();
            LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
        }
    }

    private static <T> T guarded(Work<T> work) throws IOException {
        GUARD.lock();
        try {
            return work.run();
        } finally {
            GUARD.unlock();
        }
    }
}
