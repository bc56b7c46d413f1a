package io.sluice.server.console;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Serves the console's page and its files. They hold no data, so they need no login. */
public final class PageHandler extends Handler.Abstract {
    private static final String FILES = "/console/";

    /** The nonce is for the import map, and for the styles that the editor makes. No text can become markup or code. */
    private static final String POLICY =
            "default-src 'none'; script-src 'self' 'nonce-%1$s'; style-src 'self' 'nonce-%1$s';"
                    + " img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " require-trusted-types-for 'script'; trusted-types default";

    private final PageFiles files = new PageFiles();

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws IOException {
        if (!HttpMethod.GET.is(request.getMethod()) && !HttpMethod.HEAD.is(request.getMethod())) {
            return false;
        }
        String path = Request.getPathInContext(request);
        if (path.equals("/")) {
            sendPage(response, callback);
            return true;
        }
        PageFiles.File file = path.startsWith(FILES) ? files.find(path.substring(FILES.length())) : null;
        if (file != null) {
            send(file, request, response, callback);
        }
        return file != null;
    }

    private void sendPage(Response response, Callback callback) throws IOException {
        String nonce = UUID.randomUUID().toString();
        response.getHeaders()
                .put(HttpHeader.CONTENT_TYPE, "text/html;charset=utf-8")
                .put(HttpHeader.CACHE_CONTROL, "no-store")
                .put("Content-Security-Policy", POLICY.formatted(nonce))
                .put("Cross-Origin-Opener-Policy", "same-origin")
                .put("Referrer-Policy", "same-origin")
                .put("X-Content-Type-Options", "nosniff");
        Content.Sink.write(response, true, files.page(nonce), callback);
    }

    private static void send(PageFiles.File file, Request request, Response response, Callback callback) {
        response.getHeaders()
                .put(HttpHeader.CACHE_CONTROL, "no-cache")
                .put(HttpHeader.ETAG, file.tag())
                .put(HttpHeader.CONTENT_TYPE, file.type())
                .put("X-Content-Type-Options", "nosniff");
        if (file.tag().equals(request.getHeaders().get(HttpHeader.IF_NONE_MATCH))) {
            response.getHeaders().put(HttpHeader.CONTENT_LENGTH, file.content().remaining());
            response.setStatus(HttpStatus.NOT_MODIFIED_304);
            callback.succeeded();
        } else {
            ByteBuffer own = file.content().duplicate();
            response.write(true, own, callback);
        }
    }
}
