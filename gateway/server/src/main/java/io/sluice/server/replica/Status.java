package io.sluice.server.replica;

/**
 * What two replicas tell each other twice a second.
 *
 * @param instance new with each start
 * @param port of its link
 */
record Status(String instance, String name, int port, Phase phase) {
    /** A replica only moves down this list. */
    enum Phase {
        READY,
        DRAINING,
        GONE
    }
}
