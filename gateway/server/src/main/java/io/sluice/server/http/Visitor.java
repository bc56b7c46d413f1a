package io.sluice.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.auth.login.Credentials;
import io.sluice.auth.login.Login;
import io.sluice.auth.login.Logins;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Finds out who sent an HTTP request: by its Authorization header, or else by a password in its body, by its cookie, or
 * by its certificate. The cookie holds a login's ticket, so a connection's id is no secret.
 */
public final class Visitor {
    private static final String COOKIE = "sluice-login";

    /** Starts the cookie of a client that logged in through a body, and so cannot answer a challenge. */
    private static final String FROM_BODY = "body.";

    /** The request names nobody. Answer it with {@link #challenge}. */
    public static final class Unknown extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Unknown() {
            super(null, null, false, false);
        }
    }

    private final @Nullable Logins logins;
    private final Request request;
    private final Response response;
    private @Nullable Login login;

    /** @param logins null where nobody logs in */
    public Visitor(@Nullable Logins logins, Request request, Response response) {
        this.logins = logins;
        this.request = request;
        this.response = response;
    }

    /** Throws {@link Unknown} if the request has no credentials, and a {@link SluiceException} if they are bad. */
    public Login login() {
        if (login == null) {
            login = logins == null ? Login.ANONYMOUS : identify(logins, "", "");
        }
        return login;
    }

    /** As {@link #login}, for a request that opens a session, and whose body may have a password. */
    public Login open(String user, String password) {
        if (logins != null) {
            login = identify(logins, user, password);
            logins.opened(login, address());
        }
        return login();
    }

    public String address() {
        return Forwarded.clientAddress(request);
    }

    private Login identify(Logins known, String user, String password) {
        String cookie = cookie(COOKIE);
        String ticket = cookie.startsWith(FROM_BODY) ? cookie.substring(FROM_BODY.length()) : cookie;
        String header = request.getHeaders().get(HttpHeader.AUTHORIZATION);
        if (header != null) {
            Credentials credentials = credentials(header);
            Login found = known.check(credentials, ticket, address());
            if (!found.ticket().equals(ticket) && !(credentials instanceof Credentials.Kerberos)) {
                known.honorTicket(found);
            }
            renewCookie(cookie, found.ticket());
            return found;
        }
        if (!password.isEmpty()) {
            Login found = known.check(new Credentials.Password(user, password), ticket, address());
            known.honorTicket(found);
            renewCookie(cookie, FROM_BODY + found.ticket());
            return found;
        }
        Optional<Login> resumed = known.resume(ticket);
        if (resumed.isPresent()) {
            return resumed.get();
        }
        if (cookie.startsWith(FROM_BODY)) {
            // This makes Apache's driver open its connection again, with the password.
            throw new SluiceException(
                    ErrorCode.NO_SUCH_SESSION, "This gateway does not know the connection's login. Connect again.");
        }
        List<X509Certificate> chain = Forwarded.clientCertificates(request);
        if (chain.isEmpty()) {
            throw new Unknown();
        }
        return known.check(new Credentials.Certificate(chain), null, address());
    }

    private static Credentials credentials(String header) {
        int space = header.indexOf(' ');
        String scheme = header.substring(0, Math.max(0, space));
        String value = header.substring(space + 1).strip();
        if (scheme.equalsIgnoreCase("Bearer")) {
            return new Credentials.Token(value);
        }
        if (scheme.equalsIgnoreCase("Negotiate")) {
            return new Credentials.Kerberos(value);
        }
        if (!scheme.equalsIgnoreCase("Basic")) {
            throw new Unknown();
        }
        try {
            String[] halves = new String(Base64.getDecoder().decode(value), UTF_8).split(":", 2);
            // Without a colon, the text could be a password, which must not be recorded as a name.
            return halves.length == 2
                    ? new Credentials.Password(halves[0], halves[1])
                    : new Credentials.Password("", "");
        } catch (IllegalArgumentException notBase64) {
            return new Credentials.Password("", "");
        }
    }

    /** Empty if the request has none of that name. */
    public String cookie(String name) {
        for (HttpCookie cookie : Request.getCookies(request)) {
            if (cookie.getName().equals(name)) {
                return cookie.getValue();
            }
        }
        return "";
    }

    private void renewCookie(String old, String value) {
        if (!value.equals(old)) {
            setCookie(COOKIE, value);
        }
    }

    public void setCookie(String name, String value) {
        response.getHeaders()
                .add(
                        HttpHeader.SET_COOKIE,
                        name + "=" + value + "; Path=/; HttpOnly; SameSite=Strict"
                                + (request.isSecure() ? "; Secure" : ""));
    }

    /** Whether the client has closed its socket. It sends nothing while it waits, so reading takes nothing away. */
    public boolean hasLeft() {
        return hasLeft(request);
    }

    public static boolean hasLeft(Request request) {
        try {
            return request.getConnectionMetaData().getConnection().getEndPoint().fill(BufferUtil.allocate(1)) != 0;
        } catch (IOException closed) {
            return true;
        }
    }

    /** Asks for credentials. Apache's driver sends none until it has been asked. */
    public void challenge(Callback callback) {
        offerSchemes(true);
        HttpEndpoint.sendText(response, HttpStatus.UNAUTHORIZED_401, "This gateway needs a login.", callback);
    }

    public void offerSchemes(boolean withBasic) {
        if (logins != null && logins.takesKerberos()) {
            response.getHeaders().add(HttpHeader.WWW_AUTHENTICATE, "Negotiate");
        }
        if (withBasic) {
            response.getHeaders().add(HttpHeader.WWW_AUTHENTICATE, "Basic realm=\"Sluice\", charset=\"UTF-8\"");
        }
        if (logins != null && logins.takesTokens()) {
            response.getHeaders().add(HttpHeader.WWW_AUTHENTICATE, "Bearer realm=\"Sluice\"");
        }
    }
}
