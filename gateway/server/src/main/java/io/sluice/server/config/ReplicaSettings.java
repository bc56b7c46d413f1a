package io.sluice.server.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.net.HostAndPort;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code replicas} section.
 *
 * @param secret the same on all replicas. Whoever has it can act as any user.
 * @param port of the link between replicas, or 0 for any free one
 * @param peers each {@code HOST:PORT}. Every address of a host is a replica, and may be this one.
 * @param name null for the machine's name and the link's port
 */
public record ReplicaSettings(
        String secret,
        Integer port,
        List<String> peers,
        @Nullable String name) {
    private static final int DEFAULT_PORT = 8766;
    private static final int SHORTEST_SECRET = 32;
    private static final int FEWEST_DISTINCT_CHARACTERS = 8;

    public ReplicaSettings(
            @Nullable String secret, @Nullable Integer port, @Nullable List<String> peers, @Nullable String name) {
        this.secret = requireNonNullElse(secret, "").strip();
        this.port = requireNonNullElse(port, DEFAULT_PORT);
        this.peers = requireNonNullElse(peers, List.of());
        this.name = name;
        checkArgument(
                this.secret.length() >= SHORTEST_SECRET
                        && this.secret.chars().distinct().count() >= FEWEST_DISTINCT_CHARACTERS,
                "secret must be at least %s random characters, such as the output of openssl rand -hex 32",
                SHORTEST_SECRET);
        checkArgument(this.port >= 0 && this.port <= 65_535, "port must be from 0 to 65535");
        checkArgument(!this.peers.isEmpty(), "peers must list the replicas, such as [\"sluice-peers:8766\"]");
        for (String peer : this.peers) {
            HostAndPort address = HostAndPort.fromString(peer);
            checkArgument(address.hasPort() && !address.getHost().isEmpty(), "peers are HOST:PORT, unlike %s", peer);
        }
        checkArgument(
                name == null || name.matches("[\\w.:-]{1,100}"),
                "name has up to 100 ASCII letters, digits, dots, colons, dashes and underscores");
    }

    @Override
    public String toString() {
        return "replicas at " + peers;
    }
}
