package io.sluice.server.api;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.auth.login.Login;
import io.sluice.engine.Principal;
import io.sluice.server.replica.Replicas;
import io.sluice.server.replica.SharedSignIns;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The browsers that have signed in. Each has a ticket of its own, so that signing out ends no other's. */
final class SignIns {
    private static final Duration LIFETIME = Duration.ofHours(12);
    private static final int MOST = 20_000;

    private final Cache<String, Login> own = newCache();
    private final Cache<String, Login> ofOtherReplicas = newCache();
    private final @Nullable SharedSignIns others;

    SignIns(@Nullable Replicas replicas) {
        others = replicas == null ? null : new SharedSignIns(replicas, this::ownUser, this::forget);
    }

    private static Cache<String, Login> newCache() {
        return CacheBuilder.newBuilder()
                .maximumSize(MOST)
                .expireAfterWrite(LIFETIME)
                .build();
    }

    /** Gives the ticket. */
    String add(Login login) {
        String ticket = UUID.randomUUID().toString();
        own.put(ticket, login);
        return ticket;
    }

    /** Throws if the ticket is not known, or its login no longer holds. */
    Login find(String ticket) {
        Login login = own.getIfPresent(ticket);
        if (login == null) {
            login = ofOtherReplicas.getIfPresent(ticket);
        }
        if (login == null) {
            login = Login.vouchedFor(() -> askOthers(ticket));
            ofOtherReplicas.put(ticket, login);
        }
        return login;
    }

    void remove(String ticket) {
        forget(ticket);
        if (others != null) {
            others.signOut(ticket);
        }
    }

    private Principal askOthers(String ticket) {
        Optional<Principal> user = others == null ? Optional.empty() : others.userOf(ticket);
        if (user.isEmpty()) {
            ofOtherReplicas.invalidate(ticket);
            throw new SluiceException(ErrorCode.LOGIN_REFUSED, "The sign-in has ended. Sign in again.");
        }
        return user.get();
    }

    private Optional<Principal> ownUser(String ticket) {
        try {
            return Optional.ofNullable(own.getIfPresent(ticket)).map(Login::principal);
        } catch (SluiceException refused) {
            return Optional.empty();
        }
    }

    private void forget(String ticket) {
        own.invalidate(ticket);
        ofOtherReplicas.invalidate(ticket);
    }
}
