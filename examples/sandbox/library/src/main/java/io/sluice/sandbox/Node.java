package io.sluice.sandbox;

/** One process of a private store. */
public interface Node extends AutoCloseable {
    /** Waits until it serves. Gives a broker's listeners, ZooKeeper's address, or an added region server's name. */
    String address();

    /** Sends SIGKILL, and returns when the process is gone. */
    void kill();

    /** Sends SIGSTOP. Its connections stay open, and nothing answers on them. */
    void freeze();

    void thaw();

    @Override
    void close();
}
