package io.sluice.faults;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A loopback port that leads to another one, and that can go down and come back. */
final class Relay implements AutoCloseable {
    private final int target;
    private final int port;
    private final List<Socket> sockets = new ArrayList<>();
    private @Nullable ServerSocket listener;
    private @Nullable Thread acceptor;

    Relay(int target) throws IOException {
        this.target = target;
        this.port = listen(0);
    }

    int port() {
        return port;
    }

    /** Resets every connection, and refuses new ones. */
    synchronized void goDown() throws IOException {
        close();
        // A socket that does not listen keeps the port from other programs.
        Socket holder = new Socket();
        sockets.add(holder);
        holder.setReuseAddress(true);
        holder.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    synchronized void comeBack() throws IOException {
        close();
        listen(port);
    }

    private synchronized int listen(int wanted) throws IOException {
        ServerSocket server = new ServerSocket(wanted, 128, InetAddress.getLoopbackAddress());
        listener = server;
        acceptor = start(() -> {
            while (true) {
                join(server.accept());
            }
        });
        return server.getLocalPort();
    }

    private void join(Socket client) throws IOException {
        Socket upstream = new Socket(InetAddress.getLoopbackAddress(), target);
        for (Socket socket : List.of(client, upstream)) {
            socket.setSoLinger(true, 0);
            socket.setTcpNoDelay(true);
            sockets.add(socket);
        }
        start(() -> copy(client, upstream));
        start(() -> copy(upstream, client));
    }

    private static void copy(Socket from, Socket to) throws IOException {
        from.getInputStream().transferTo(to.getOutputStream());
        to.shutdownOutput();
    }

    private interface Work {
        void run() throws IOException;
    }

    private static Thread start(Work work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (IOException closed) {
                        // Closing its socket is how such a thread is ended.
                    }
                },
                "relay");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    @Override
    public synchronized void close() throws IOException {
        if (listener != null && acceptor != null) {
            listener.close();
            // The port is free, and no connection can be added, only once this thread has left accept.
            Uninterruptibles.joinUninterruptibly(acceptor);
        }
        for (Socket socket : sockets) {
            socket.close();
        }
        sockets.clear();
    }
}
