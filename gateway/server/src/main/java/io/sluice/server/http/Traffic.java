package io.sluice.server.http;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Watches the requests of clients, so that a gateway can stop between them. Probes do not count. */
public final class Traffic extends Handler.Wrapper {
    private final AtomicInteger underWay = new AtomicInteger();
    private volatile long lastAnswered = System.nanoTime();
    private volatile boolean draining;

    public Traffic(Handler frontEnd) {
        super(frontEnd);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        if (draining && !Forwarded.is(request)) {
            // A balancer that works by socket chooses again only for a new one.
            response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
        }
        underWay.incrementAndGet();
        boolean taken = false;
        try {
            taken = super.handle(request, response, Callback.from(callback, this::answered));
            return taken;
        } finally {
            if (!taken) {
                underWay.decrementAndGet();
            }
        }
    }

    private void answered() {
        lastAnswered = System.nanoTime();
        underWay.decrementAndGet();
    }

    /** The gateway is no longer ready. */
    public void drain() {
        draining = true;
    }

    boolean isDraining() {
        return draining;
    }

    public boolean isQuietFor(Duration time) {
        return underWay.get() <= 0 && System.nanoTime() - lastAnswered >= time.toNanos();
    }
}
