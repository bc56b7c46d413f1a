package io.sluice.server.monitor;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.Unit;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.ActivityListener;
import io.sluice.engine.Meters;
import io.sluice.engine.StatementKind;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Counts and times the statements that end. Every label comes from an enum. */
final class StatementMetrics {
    private static final double[] SECONDS = {
        0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600
    };

    private final Counter statements;
    private final Counter errors;
    private final Histogram duration;
    private final Counter queued;

    StatementMetrics(PrometheusRegistry registry) {
        statements = counter(registry, "sluice_queries_total", "Statements that have ended", "kind", "outcome");
        errors = counter(registry, "sluice_query_errors_total", "Statements that did not finish", "error");
        queued = counter(registry, "sluice_query_queued_seconds_total", "Time that ended queries were in the queue");
        duration = Histogram.builder()
                .name("sluice_query_duration_seconds")
                .help("Time from a statement's start to its end, less the waits for its client. Streams are left out.")
                .labelNames("kind")
                .classicOnly()
                .classicUpperBounds(SECONDS)
                .withoutExemplars()
                .register(registry);
        // Prometheus sees no increase in a series that begins at 1, so an alert would miss the first failure.
        for (ActivityListener.Outcome outcome : ActivityListener.Outcome.values()) {
            statements.initLabelValues(label(null), label(outcome));
            for (StatementKind kind : StatementKind.values()) {
                statements.initLabelValues(label(kind), label(outcome));
            }
        }
        for (ErrorCode code : ErrorCode.values()) {
            errors.initLabelValues(label(code));
        }
        duration.initLabelValues(label(StatementKind.QUERY));
    }

    static Counter counter(PrometheusRegistry registry, String name, String help, String... labels) {
        return Counter.builder()
                .name(name)
                .help(help)
                .labelNames(labels)
                .withoutExemplars()
                .register(registry);
    }

    static String label(@Nullable Enum<?> constant) {
        return constant == null ? "unknown" : constant.name().toLowerCase(Locale.ROOT);
    }

    void count(Meters.Ended statement) {
        String kind = label(statement.kind());
        if (statement.kind() != StatementKind.STREAM) {
            duration.labelValues(kind)
                    .observe(Unit.nanosToSeconds(
                            statement.working().plus(statement.queued()).toNanos()));
        }
        queued.inc(Unit.nanosToSeconds(statement.queued().toNanos()));
        SluiceException failure = statement.ending().failure();
        if (failure != null) {
            errors.labelValues(label(failure.code())).inc();
        }
        statements.labelValues(kind, label(statement.ending().outcome())).inc();
    }
}
