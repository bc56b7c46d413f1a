package io.sluice.server.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.sluice.api.SluiceException;
import io.sluice.auth.login.Logins;
import io.sluice.engine.AccessPolicy;
import io.sluice.server.config.MetricsSettings;
import io.sluice.server.http.Visitor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Serves {@code /metrics}. They name every schema and count hidden rows, so they are not for every user. */
final class MetricsHandler extends Handler.Abstract {
    private static final String BEARER = "Bearer ";

    private final Supplier<MetricSnapshots> metrics;
    private final @Nullable String token;
    private final @Nullable Logins logins;
    private final AccessPolicy policy;

    MetricsHandler(
            Supplier<MetricSnapshots> metrics, MetricsSettings settings, @Nullable Logins logins, AccessPolicy policy) {
        this.metrics = metrics;
        this.token = settings.token();
        this.logins = logins;
        this.policy = policy;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws IOException {
        if (!HttpMethod.GET.is(request.getMethod())
                || !Request.getPathInContext(request).equals("/metrics")) {
            return false;
        }
        int status = hasToken(request) || (token == null && logins == null)
                ? HttpStatus.OK_200
                : statusOfLogin(request, response);
        response.setStatus(status);
        if (status == HttpStatus.OK_200) {
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            PrometheusTextFormatWriter.create().write(text, metrics.get());
            response.getHeaders().put(HttpHeader.CONTENT_TYPE, PrometheusTextFormatWriter.CONTENT_TYPE);
            response.write(true, ByteBuffer.wrap(text.toByteArray()), callback);
            return true;
        }
        if (status == HttpStatus.UNAUTHORIZED_401) {
            response.getHeaders().add(HttpHeader.WWW_AUTHENTICATE, BEARER + "realm=\"Sluice\"");
        }
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain;charset=utf-8");
        Content.Sink.write(
                response,
                true,
                "The metrics need metrics.token as a bearer token, or an administrator's login.\n",
                callback);
        return true;
    }

    private boolean hasToken(Request request) {
        String header = request.getHeaders().get(HttpHeader.AUTHORIZATION);
        return token != null
                && header != null
                && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && MessageDigest.isEqual(header.substring(BEARER.length()).getBytes(UTF_8), token.getBytes(UTF_8));
    }

    private int statusOfLogin(Request request, Response response) {
        if (logins == null) {
            return HttpStatus.UNAUTHORIZED_401;
        }
        try {
            return policy.isAdministrator(
                            new Visitor(logins, request, response).login().principal())
                    ? HttpStatus.OK_200
                    : HttpStatus.FORBIDDEN_403;
        } catch (Visitor.Unknown | SluiceException refused) {
            return HttpStatus.UNAUTHORIZED_401;
        }
    }
}
