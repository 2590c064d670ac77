package dev.loadstar.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;

/** Stands before a test's server, and fails each connection once the server has sent so many bytes on it. */
final class Relay implements AutoCloseable {
    enum Then {
        CUT,
        STALL
    }

    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
    private final URI server;

    Relay(String url, int bytes, Then then) throws IOException {
        server = URI.create(url);
        start(() -> {
            while (true) {
                Socket near = listener.accept();
                Socket far = new Socket(server.getHost(), server.getPort());
                sockets.add(near);
                sockets.add(far);
                start(() -> near.getInputStream().transferTo(far.getOutputStream()));
                start(() -> {
                    copy(far.getInputStream(), near.getOutputStream(), bytes);
                    if (then == Then.CUT) {
                        near.close();
                        far.close();
                    }
                    return true;
                });
            }
        });
    }

    private void copy(InputStream from, OutputStream to, int bytes) throws IOException {
        byte[] buffer = new byte[bytes];
        for (int left = bytes; left > 0; ) {
            int count = from.read(buffer, 0, left);
            if (count < 0) {
                return;
            }
            to.write(buffer, 0, count);
            left -= count;
        }
        reached.complete(true);
    }

    /** The work ends, with an exception that nobody needs, when its socket is closed. */
    private static void start(Callable<?> work) {
        Thread thread = new Thread(new FutureTask<>(work), "relay");
        thread.setDaemon(true);
        thread.start();
    }

    String url() {
        return server.toString()
                .replace(server.getHost() + ":" + server.getPort(), "127.0.0.1:" + listener.getLocalPort());
    }

    CompletableFuture<Boolean> reached() {
        return reached;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
