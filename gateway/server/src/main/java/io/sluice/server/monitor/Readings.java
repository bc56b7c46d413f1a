package io.sluice.server.monitor;

import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.instrumentation.jvm.JvmBufferPoolMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.sluice.api.scan.DataCache;
import io.sluice.engine.EngineOptions;
import io.sluice.engine.Meters;
import io.sluice.server.session.Sessions;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** The metrics that are read from the engine, the sessions and the JVM at each scrape, and cost nothing between. */
final class Readings {
    private final PrometheusRegistry registry;
    private final Meters meters;

    Readings(PrometheusRegistry registry, Meters meters) {
        this.registry = registry;
        this.meters = meters;
    }

    void register(Supplier<Sessions.Count> clients) {
        registerLoad();
        registerRows();
        registerCache();
        registerClients(clients);
        JvmMemoryMetrics.builder().register(registry);
        JvmBufferPoolMetrics.builder().register(registry);
        JvmGarbageCollectorMetrics.builder().register(registry);
        JvmThreadsMetrics.builder().register(registry);
        ProcessMetrics.builder().register(registry);
    }

    private void registerLoad() {
        EngineOptions options = meters.options();
        gauge(
                "queries_running",
                "Statements that have not ended, without streams and the queue",
                () -> meters.load().running());
        gauge(
                "queries_queued",
                "Large queries that wait for a place",
                () -> meters.load().queued());
        gauge("queries_queued_limit", "How many may wait", options.queueing()::waiting);
        gauge(
                "large_queries_running",
                "Large queries that have a place",
                () -> meters.load().placesTaken());
        gauge("large_queries_running_limit", "The places for large queries", options.queueing()::running);
        gauge("streams_open", "Streams that follow a log", () -> meters.load().streams());
        gauge(
                "query_memory_used_bytes",
                "Memory that queries hold",
                () -> meters.load().memoryBytes());
        gauge("query_memory_limit_bytes", "Memory that queries may hold", options::memoryBytes);
        gauge(
                "spill_used_bytes",
                "What queries have on disk",
                () -> meters.load().spillBytes());
        gauge("spill_limit_bytes", "What queries may have on disk", options.spilling()::diskBytes);
        counter(
                "spill_written_bytes",
                "What queries have written to disk",
                () -> meters.totals().bytesSpilled());
    }

    private void registerRows() {
        counter(
                "rows_returned",
                "Rows that were handed to clients",
                () -> meters.totals().rowsReturned());
        counter(
                "rows_written",
                "Rows that statements have stored",
                () -> meters.totals().rowsWritten());
        bySchema("source_read_rows", "Rows that were read, from the store or the cache", Meters.Reads::rows);
        bySchema("source_read_bytes", "Bytes that were fetched from the store", Meters.Reads::bytes);
        bySchema("cache_hit_rows", "Rows that came from the cache", Meters.Reads::rowsCached);
        bySchema("cache_skipped_rows", "Rows that the cache knew were not needed", Meters.Reads::rowsSkipped);
        gauges("source_open_resources", "Consumers, producers and scanners that a source holds", "schema", "resource")
                .callback(gauge -> meters.openResources()
                        .forEach((schema, open) ->
                                open.forEach((resource, count) -> gauge.call(count, schema, resource))))
                .register(registry);
    }

    private void registerCache() {
        byArea("cache_used_bytes", "Memory that the cache holds", DataCache.Area::usedBytes);
        byArea("cache_capacity_bytes", "Memory that the cache may hold", DataCache.Area::capacityBytes);
        byArea("cache_entries", "Entries of the cache", DataCache.Area::size);
    }

    private void registerClients(Supplier<Sessions.Count> clients) {
        gauges("sessions_open", "Open connections of clients", "front_end")
                .callback(gauge -> {
                    Sessions.Count now = clients.get();
                    gauge.call((double) now.avaticaSessions(), "avatica");
                    gauge.call((double) now.postgresSessions(), "postgres");
                    gauge.call((double) now.apiSessions(), "api");
                })
                .register(registry);
        gauge(
                "cursors_open",
                "Results that are not read to their end",
                () -> clients.get().cursors());
    }

    private static GaugeWithCallback.Builder gauges(String name, String help, String... labels) {
        return GaugeWithCallback.builder().name("sluice_" + name).help(help).labelNames(labels);
    }

    private static CounterWithCallback.Builder counters(String name, String help, String... labels) {
        return CounterWithCallback.builder()
                .name("sluice_" + name + "_total")
                .help(help)
                .labelNames(labels);
    }

    private void gauge(String name, String help, LongSupplier value) {
        gauges(name, help)
                .callback(gauge -> gauge.call((double) value.getAsLong()))
                .register(registry);
    }

    private void counter(String name, String help, LongSupplier value) {
        counters(name, help)
                .callback(counter -> counter.call((double) value.getAsLong()))
                .register(registry);
    }

    private void bySchema(String name, String help, ToLongFunction<Meters.Reads> value) {
        counters(name, help, "schema")
                .callback(counter -> meters.reads()
                        .forEach((schema, reads) -> counter.call((double) value.applyAsLong(reads), schema)))
                .register(registry);
    }

    private void byArea(String name, String help, ToLongFunction<DataCache.Area> value) {
        gauges(name, help, "area")
                .callback(gauge -> {
                    gauge.call((double) value.applyAsLong(meters.cache().data()), "data");
                    gauge.call((double) value.applyAsLong(meters.cache().summaries()), "summaries");
                })
                .register(registry);
    }
}
