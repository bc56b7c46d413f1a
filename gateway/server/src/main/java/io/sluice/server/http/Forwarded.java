package io.sluice.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;

/**
 * A client's request as another replica passed it on. Only the link makes one, so the headers that say who the client is
 * mean nothing on the public port. The credentials are checked here, as if the client had come directly.
 */
public final class Forwarded extends Request.Wrapper {
    private static final String METHOD = "Sluice-Method";
    private static final String TARGET = "Sluice-Target";
    private static final String ADDRESS = "Sluice-Client-Address";
    private static final String SECURE = "Sluice-Client-Secure";
    private static final String CERTIFICATE = "Sluice-Client-Certificate";
    private static final Set<HttpHeader> PASSED = EnumSet.of(
            HttpHeader.AUTHORIZATION,
            HttpHeader.COOKIE,
            HttpHeader.CONTENT_TYPE,
            HttpHeader.USER_AGENT,
            HttpHeader.ACCEPT);

    private final HttpURI target;

    public Forwarded(Request overLink) {
        super(overLink);
        target = HttpURI.build(overLink.getHttpURI())
                .pathQuery(URLDecoder.decode(overLink.getHeaders().get(TARGET), UTF_8))
                .asImmutable();
    }

    /** Gives the headers from which the other replica makes this. */
    public static void describe(Request request, BiConsumer<String, String> header) {
        for (HttpField field : request.getHeaders()) {
            if (PASSED.contains(field.getHeader())) {
                header.accept(field.getName(), field.getValue());
            }
        }
        header.accept(METHOD, request.getMethod());
        header.accept(TARGET, URLEncoder.encode(request.getHttpURI().getPathQuery(), UTF_8));
        header.accept(ADDRESS, clientAddress(request));
        header.accept(SECURE, String.valueOf(request.isSecure()));
        try {
            for (X509Certificate certificate : clientCertificates(request)) {
                header.accept(CERTIFICATE, Base64.getEncoder().encodeToString(certificate.getEncoded()));
            }
        } catch (CertificateException failure) {
            throw new IllegalStateException(failure);
        }
    }

    public static boolean is(Request request) {
        return Request.as(request, Forwarded.class) != null;
    }

    static String clientAddress(Request request) {
        return is(request) ? request.getHeaders().get(ADDRESS) : Request.getRemoteAddr(request);
    }

    /** The chain from the client's handshake, if it showed one. */
    static List<X509Certificate> clientCertificates(Request request) {
        if (is(request)) {
            return request.getHeaders().getValuesList(CERTIFICATE).stream()
                    .map(Forwarded::certificate)
                    .toList();
        }
        EndPoint.SslSessionData tls =
                request.getConnectionMetaData().getConnection().getEndPoint().getSslSessionData();
        X509Certificate[] chain = tls == null ? null : tls.peerCertificates();
        return chain == null ? List.of() : List.of(chain);
    }

    private static X509Certificate certificate(String encoded) {
        try {
            return (X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(
                            new ByteArrayInputStream(Base64.getDecoder().decode(encoded)));
        } catch (CertificateException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public String getMethod() {
        return getHeaders().get(METHOD);
    }

    @Override
    public HttpURI getHttpURI() {
        return target;
    }

    @Override
    public boolean isSecure() {
        return Boolean.parseBoolean(getHeaders().get(SECURE));
    }
}
