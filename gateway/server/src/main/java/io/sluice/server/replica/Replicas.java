package io.sluice.server.replica;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.sluice.server.config.ReplicaSettings;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This replica among the others. It finds them by their names in the configuration, and by their greetings, so a new one
 * is known before DNS tells of it.
 */
public final class Replicas implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Replicas.class);
    private static final Link.Call<Status, Status> GREET = new Link.Call<>("/greet", Status.class, Status.class);
    private static final Duration GREETING_INTERVAL = Duration.ofMillis(500);
    private static final Duration BRIEF_WAIT = Duration.ofSeconds(2);

    final Link link;
    final String instance = UUID.randomUUID().toString();
    private final String name;
    private final List<String> entries;
    private final Map<String, List<URI>> resolved = new ConcurrentHashMap<>();
    private final Map<URI, Peer> peers = new ConcurrentHashMap<>();
    private final ScheduledExecutorService upkeep;
    private volatile Status.Phase phase = Status.Phase.READY;

    /** Takes the link's port. Call {@link #start} once all that answers on it is there. */
    public Replicas(ReplicaSettings settings, InetAddress listened) {
        link = new Link(settings, listened);
        name = settings.name() == null ? machine() + ":" + link.port() : settings.name();
        entries = settings.peers();
        // A name that is slow to resolve holds up neither another name nor the greetings.
        upkeep = Executors.newScheduledThreadPool(
                entries.size() + 1,
                new ThreadFactoryBuilder()
                        .setNameFormat("sluice-peers-%d")
                        .setDaemon(true)
                        .build());
        link.answer(GREET, (status, sender) -> {
            peers.computeIfAbsent(address(sender, status.port()), Peer::new).heard(status);
            return status();
        });
    }

    private static String machine() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException unnamed) {
            return "localhost";
        }
    }

    /** Returns when the others know of this one, or have had a moment to. */
    @SuppressWarnings("FutureReturnValueIgnored") // The tasks handle their failures, and end with the executor.
    public void start() {
        link.start();
        awaitBriefly(entries.stream().map(entry -> CompletableFuture.runAsync(() -> resolve(entry), upkeep)));
        addAndRemovePeers();
        awaitBriefly(peers.values().stream().map(this::greet));
        entries.forEach(entry -> upkeep.scheduleWithFixedDelay(() -> resolve(entry), 1, 1, TimeUnit.SECONDS));
        upkeep.scheduleWithFixedDelay(this::greetAll, 0, GREETING_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void resolve(String entry) {
        HostAndPort given = HostAndPort.fromString(entry);
        List<URI> found;
        try {
            found = Stream.of(InetAddress.getAllByName(given.getHost()))
                    .map(host -> address(host, given.getPort()))
                    .toList();
        } catch (UnknownHostException unknown) {
            found = List.of();
        }
        if (!found.equals(resolved.put(entry, found)) && found.isEmpty()) {
            LOG.warn("{} in replicas.peers has no address", entry);
        }
    }

    private static URI address(InetAddress host, int port) {
        return URI.create("https://" + InetAddresses.toUriString(host) + ":" + port);
    }

    /** One that still answers stays, whatever DNS says. */
    private void addAndRemovePeers() {
        Set<URI> named = resolved.values().stream().flatMap(List::stream).collect(Collectors.toSet());
        named.forEach(address -> peers.computeIfAbsent(address, Peer::new));
        peers.values().removeIf(peer -> !named.contains(peer.address) && peer.isSilentFor(Peer.PATIENCE));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The peer is told of the outcome.
    private void greetAll() {
        addAndRemovePeers();
        for (Peer peer : peers.values()) {
            if (!peer.greeting.getAndSet(true)) {
                greet(peer).whenComplete((status, failure) -> peer.greeting.set(false));
            }
        }
    }

    private CompletableFuture<?> greet(Peer peer) {
        return link.ask(peer, GREET, status(), Peer.PATIENCE).whenComplete((status, failure) -> {
            if (failure == null) {
                peer.heard(status);
            } else {
                peer.failed(failure);
            }
        });
    }

    private static void awaitBriefly(Stream<CompletableFuture<?>> tasks) {
        CompletableFuture.allOf(tasks.toArray(CompletableFuture<?>[]::new))
                .handle((done, failure) -> true)
                .completeOnTimeout(false, BRIEF_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private Status status() {
        return new Status(instance, name, link.port(), phase);
    }

    String name() {
        return name;
    }

    /** Each replica that has not left, once, even if it has several addresses. */
    List<Peer> others() {
        Map<String, Peer> distinct = new TreeMap<>();
        for (Peer peer : peers.values()) {
            String id = peer.instance();
            if (!id.equals(instance) && !peer.hasLeft()) {
                distinct.merge(id.isEmpty() ? peer.name() : id, peer, (one, other) -> one.isPrompt() ? one : other);
            }
        }
        return List.copyOf(distinct.values());
    }

    /** Where a new session should go: nowhere else, unless this replica is stopping. */
    Optional<Peer> successor() {
        if (phase == Status.Phase.READY) {
            return Optional.empty();
        }
        List<Peer> ready = new ArrayList<>(others());
        Collections.shuffle(ready);
        return ready.stream().filter(Peer::takesSessions).max(Comparator.comparing(Peer::isPrompt));
    }

    public boolean hasSuccessor() {
        return successor().isPresent();
    }

    /** From now on new sessions go elsewhere. */
    public void drain() {
        announce(Status.Phase.DRAINING);
    }

    /** Returns when the others have stopped sending requests here, so that none is cut off with an unknown outcome. */
    public void leave() {
        announce(Status.Phase.GONE);
    }

    private void announce(Status.Phase next) {
        if (next.compareTo(phase) > 0) {
            phase = next;
            awaitBriefly(others().stream().filter(Peer::isReachable).map(this::greet));
        }
    }

    /** Asks the others at once. The first answer that gives a value ends the wait, so a slow replica holds up no other's. */
    @SuppressWarnings("FutureReturnValueIgnored") // It completes the result.
    <Q, A, T> Optional<T> firstAnswer(
            Link.Call<Q, A> call,
            Q question,
            Predicate<Peer> worthAsking,
            Duration wait,
            BiFunction<Peer, A, Optional<T>> value) {
        CompletableFuture<Optional<T>> found = new CompletableFuture<>();
        CompletableFuture.allOf(others().stream()
                        .filter(worthAsking)
                        .map(peer -> link.ask(peer, call, question, wait).thenAccept(answer -> {
                            Optional<T> given = value.apply(peer, answer);
                            if (given.isPresent()) {
                                found.complete(given);
                            }
                        }))
                        .toArray(CompletableFuture<?>[]::new))
                .whenComplete((done, failure) -> found.complete(Optional.empty()));
        return found.join();
    }

    @Override
    public void close() {
        leave();
        upkeep.shutdownNow();
        link.close();
    }
}
