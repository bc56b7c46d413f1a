package io.sluice.server.http;

import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** The probes. They call no source, because one that is down must not take the others out of service. */
final class HealthHandler extends Handler.Abstract {
    private final Traffic traffic;

    HealthHandler(Traffic traffic) {
        this.traffic = traffic;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        switch (Request.getPathInContext(request)) {
            case "/health/live" -> HttpEndpoint.sendText(response, HttpStatus.OK_200, "live", callback);
            case "/health/ready" -> {
                boolean ready = getServer().isStarted() && !traffic.isDraining();
                HttpEndpoint.sendText(
                        response,
                        ready ? HttpStatus.OK_200 : HttpStatus.SERVICE_UNAVAILABLE_503,
                        ready ? "ready" : "not ready",
                        callback);
            }
            default -> {
                return false;
            }
        }
        return true;
    }
}
