package io.sluice.server.api;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.auth.login.Credentials;
import io.sluice.auth.login.Login;
import io.sluice.auth.login.Logins;
import io.sluice.server.http.Visitor;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.jspecify.annotations.Nullable;

/** Who sent a request: a browser that has signed in, or a client that proves itself as Avatica's clients do. */
final class Caller {
    /** Browsers send it, and no page can change it. */
    private static final String FETCH_SITE = "Sec-Fetch-Site";

    /** @param logins null where nobody logs in */
    record Gate(@Nullable Logins logins, SignIns signIns, boolean hasTls) {}

    private final Gate gate;
    private final Request request;
    private final Response response;
    private final Visitor visitor;

    Caller(Gate gate, Request request, Response response) {
        this.gate = gate;
        this.request = request;
        this.response = response;
        visitor = new Visitor(gate.logins(), request, response);
    }

    /** A link or an image on another site sends no Origin, which is what the whole port checks. */
    void requireOwnSite() {
        String site = request.getHeaders().get(FETCH_SITE);
        if (site != null && !site.equals("same-origin") && !site.equals("none")) {
            throw new SluiceException(ErrorCode.ACCESS_DENIED, "Sluice answers no requests from another site's pages");
        }
    }

    boolean isSignedIn() {
        return gate.logins() != null
                && !ticket().isEmpty()
                && !request.getHeaders().contains(HttpHeader.AUTHORIZATION);
    }

    Login login() {
        return isSignedIn() ? gate.signIns().find(ticket()) : visitor.login();
    }

    /** As {@link #login}, and the audit log records it, unless it did at the sign-in. */
    Login loginForStatement() {
        return isSignedIn() ? login() : visitor.open("", "");
    }

    void signIn(String user, String password) {
        Logins logins = gate.logins();
        if (logins == null) {
            throw new SluiceException(ErrorCode.PROTOCOL_VIOLATION, "This gateway needs no login");
        }
        Login login = logins.check(new Credentials.Password(user, password), null, visitor.address());
        logins.opened(login, visitor.address());
        Response.addCookie(response, cookie(gate.signIns().add(login)).build());
    }

    void signOut() {
        if (!ticket().isEmpty()) {
            gate.signIns().remove(ticket());
            Response.addCookie(response, cookie("").maxAge(0).build());
        }
    }

    /** Says how to log in. A browser is not offered Basic, which would open its own dialog over the page's form. */
    void challenge() {
        visitor.offerSchemes(!request.getHeaders().contains(FETCH_SITE));
    }

    private String ticket() {
        return visitor.cookie(cookieName());
    }

    /** Browsers share cookies between the ports of a host. */
    private String cookieName() {
        return "sluice-console-" + Request.getServerPort(request);
    }

    /** With no path, it goes to the API alone, also under a proxy's prefix. */
    private HttpCookie.Builder cookie(String value) {
        return HttpCookie.build(cookieName(), value)
                .httpOnly(true)
                .sameSite(HttpCookie.SameSite.STRICT)
                .secure(gate.hasTls());
    }
}
