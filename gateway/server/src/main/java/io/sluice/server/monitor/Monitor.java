package io.sluice.server.monitor;

import com.google.common.base.Suppliers;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.sluice.auth.login.LoginListener;
import io.sluice.auth.login.Logins;
import io.sluice.engine.AccessPolicy;
import io.sluice.engine.Meters;
import io.sluice.engine.Principal;
import io.sluice.server.config.LogSettings;
import io.sluice.server.config.MetricsSettings;
import io.sluice.server.session.Sessions;
import java.util.function.Function;
import java.util.function.Supplier;
import org.eclipse.jetty.server.Handler;
import org.jspecify.annotations.Nullable;

/** The metrics and the log of statements of one gateway. */
public final class Monitor {
    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Counter logins = StatementMetrics.counter(
            registry, "sluice_logins_total", "Logins that opened a session, and refused credentials", "outcome");
    private final LogSettings logs;
    private final MetricsSettings metrics;

    public Monitor(LogSettings logs, MetricsSettings metrics) {
        this.logs = logs;
        this.metrics = metrics;
        logins.initLabelValues("accepted");
        logins.initLabelValues("refused");
    }

    /** Counts what the listener hears. */
    public LoginListener counting(LoginListener listener) {
        return new LoginListener() {
            @Override
            public void loggedIn(Principal user, String method, String address) {
                listener.loggedIn(user, method, address);
                logins.labelValues("accepted").inc();
            }

            @Override
            public void refused(String user, String offered, String address, String reason) {
                logins.labelValues("refused").inc();
                listener.refused(user, offered, address, reason);
            }
        };
    }

    /**
     * Starts to watch an engine.
     *
     * @param known null where nobody logs in
     * @return makes the handler of {@code /metrics}, once there are sessions to count
     */
    public Function<Supplier<Sessions.Count>, Handler> watch(
            Meters meters, @Nullable Logins known, AccessPolicy policy) {
        meters.whenEnded(new StatementLog(logs.slowQuery())::log);
        meters.whenEnded(new StatementMetrics(registry)::count);
        return clients -> {
            // The JVM's management classes load at the first scrape, and not at the start.
            Supplier<PrometheusRegistry> complete = Suppliers.memoize(() -> {
                new Readings(registry, meters).register(clients);
                return registry;
            });
            return new MetricsHandler(() -> complete.get().scrape(), metrics, known, policy);
        };
    }
}
