package io.sluice.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a gateway holds. It is counted from outside, in {@code /proc} and among the objects that outlive a full
 * collection, so a leak cannot hide behind the gateway's own bookkeeping.
 */
record Census(long heapBytes, long threads, long sockets, long consumers, long scanners, long sessions, long cursors) {
    private static final String CONSUMER = "org.apache.kafka.clients.consumer.KafkaConsumer";
    private static final String SCANNER = "io.sluice.hbase.client.ScanFeed";
    private static final String SESSION = "io.sluice.server.session.ClientSession";
    private static final String CURSOR = "io.sluice.server.session.Cursor";

    /** The history of queries and the cache of plans fill up, and pools keep a few buffers. */
    private static final long HEAP_SLACK = 24 << 20;

    /** The JVM and the stores' clients start some of theirs only under load, up to a number for each core. */
    private static final long THREAD_SLACK = 8 + 4L * Runtime.getRuntime().availableProcessors();

    private static final long SOCKET_SLACK = 4;

    /** Each of Jetty's selectors refers to the connection that it served last, closed or not, until its next event. */
    private static final long LAST_CLIENT = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

    /** Idle consumers, producers and threads stay in their pools for up to two minutes. */
    private static final Duration DRAINING = Duration.ofMinutes(4);

    static Census of(GatewayProcess gateway) throws IOException {
        String objects = jcmd(gateway, "GC.class_histogram");
        Matcher total = Pattern.compile("(?m)^Total +\\d+ +(\\d+)").matcher(objects);
        Trial.require(total.find(), "jcmd failed: " + objects);
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + gateway.pid() + "/task"))) {
            return new Census(
                    Long.parseLong(total.group(1)),
                    threads.count(),
                    openFiles(gateway, "socket:"),
                    instances(objects, CONSUMER),
                    instances(objects, SCANNER),
                    instances(objects, SESSION),
                    instances(objects, CURSOR));
        }
    }

    private static String jcmd(GatewayProcess gateway, String command) throws IOException {
        Process jcmd = new ProcessBuilder(GatewayProcess.tool("jcmd"), Long.toString(gateway.pid()), command)
                .redirectErrorStream(true)
                .start();
        return new String(jcmd.getInputStream().readAllBytes(), UTF_8);
    }

    private static long instances(String objects, String className) {
        Matcher line = Pattern.compile("(?m)^ *\\d+: +(\\d+) +\\d+ +" + Pattern.quote(className) + "$")
                .matcher(objects);
        return line.find() ? Long.parseLong(line.group(1)) : 0;
    }

    static long openFiles(GatewayProcess gateway, String prefix) throws IOException {
        long count = 0;
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + gateway.pid() + "/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    count += Files.readSymbolicLink(descriptor).toString().startsWith(prefix) ? 1 : 0;
                } catch (NoSuchFileException closedMeanwhile) {
                    // It is no longer open.
                }
            }
        }
        return count;
    }

    /** Nothing is left of the clients and their queries. Pools may still be full. */
    boolean holdsNoMoreWorkThan(Census base) {
        return scanners <= base.scanners
                && sessions <= base.sessions + LAST_CLIENT
                && cursors <= base.cursors + LAST_CLIENT;
    }

    boolean isBackAt(Census base) {
        return holdsNoMoreWorkThan(base)
                && consumers <= base.consumers
                && heapBytes <= base.heapBytes + HEAP_SLACK
                && threads <= base.threads + THREAD_SLACK
                && sockets <= base.sockets + SOCKET_SLACK;
    }

    /** Waits until the gateway is back at this base. Only with {@code pools} does that include what its pools keep. */
    void awaitReturn(Trial trial, GatewayProcess gateway, boolean pools) throws Exception {
        Instant began = Instant.now();
        Census now = of(gateway);
        while (!(pools ? now.isBackAt(this) : now.holdsNoMoreWorkThan(this))) {
            if (Instant.now().isAfter(began.plus(pools ? DRAINING : Trial.PATIENCE))) {
                System.err.println(jcmd(gateway, "Thread.print")
                        .lines()
                        .filter(line -> line.startsWith("\""))
                        .map(line -> line.split("\"", -1)[1])
                        .sorted()
                        .toList());
                jcmd(gateway, "GC.class_histogram").lines().limit(25).forEach(System.err::println);
                throw new AssertionError("The gateway stays at " + now + ", and its base is " + this);
            }
            Thread.sleep(pools ? 5000 : 250);
            now = of(gateway);
        }
        trial.figure("Afterwards", now);
        trial.figure(
                pools ? "Back at the base after" : "Sessions, cursors and scanners freed after",
                Duration.between(began, Instant.now()));
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "heap %,d MB, threads %,d, sockets %,d, consumers %,d, scanners %,d, sessions %,d, cursors %,d",
                heapBytes >> 20,
                threads,
                sockets,
                consumers,
                scanners,
                sessions,
                cursors);
    }
}
