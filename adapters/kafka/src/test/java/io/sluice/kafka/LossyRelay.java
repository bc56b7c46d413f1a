package io.sluice.kafka;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.protocol.ApiKeys;

/** Stands before a broker's listener, passes every request on, and can break the connection in place of a reply. */
final class LossyRelay implements AutoCloseable {
    private final ServerSocket server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger toLose = new AtomicInteger();
    private volatile ApiKeys kind = ApiKeys.END_TXN;

    LossyRelay(InetAddress loopback) throws IOException {
        server = new ServerSocket(0, 50, loopback);
    }

    int port() {
        return server.getLocalPort();
    }

    void loseReplies(ApiKeys requests, int count) {
        kind = requests;
        toLose.set(count);
    }

    boolean hasLostAll() {
        return toLose.get() <= 0;
    }

    void start(int brokerPort) {
        var unused = threads.submit(() -> {
            while (true) {
                Socket client = server.accept();
                var ignored = threads.submit(() -> relay(client, brokerPort));
            }
        });
    }

    private boolean relay(Socket client, int brokerPort) throws IOException {
        try (client;
                Socket broker = new Socket(server.getInetAddress(), brokerPort)) {
            while (true) {
                byte[] request = frame(client);
                broker.getOutputStream().write(request);
                byte[] reply = frame(broker);
                if (ByteBuffer.wrap(request).getShort(Integer.BYTES) == kind.id && toLose.getAndDecrement() > 0) {
                    return false;
                }
                client.getOutputStream().write(reply);
            }
        }
    }

    private static byte[] frame(Socket from) throws IOException {
        DataInputStream input = new DataInputStream(from.getInputStream());
        int size = input.readInt();
        return ByteBuffer.allocate(Integer.BYTES + size)
                .putInt(size)
                .put(input.readNBytes(size))
                .array();
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
    }
}
