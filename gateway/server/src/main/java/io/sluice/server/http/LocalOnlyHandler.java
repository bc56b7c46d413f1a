package io.sluice.server.http;

import com.google.common.net.InetAddresses;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Keeps web pages out. A browser on this machine can reach loopback, but its request then has the page's Origin or,
 * after DNS rebinding, the page's Host.
 */
final class LocalOnlyHandler extends Handler.Wrapper {
    private final String ownHost;

    LocalOnlyHandler(String ownHost, Handler next) {
        super(next);
        this.ownHost = ownHost;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        String origin = request.getHeaders().get(HttpHeader.ORIGIN);
        if (isLocal(Request.getServerName(request))
                && (origin == null
                        || origin.equalsIgnoreCase(
                                "http://" + request.getHeaders().get(HttpHeader.HOST)))) {
            return super.handle(request, response, callback);
        }
        HttpEndpoint.sendText(
                response,
                HttpStatus.FORBIDDEN_403,
                "Sluice answers only requests for localhost or a loopback address, and none from another site's pages.",
                callback);
        return true;
    }

    /** Never looks a name up: the answer is what an attacker controls. */
    private boolean isLocal(String host) {
        return host.equalsIgnoreCase("localhost")
                || host.equalsIgnoreCase(ownHost)
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
    }
}
