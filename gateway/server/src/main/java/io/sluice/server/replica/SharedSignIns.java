package io.sluice.server.replica;

import io.sluice.engine.Principal;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks the other replicas about a browser that signed in on one of them, and answers them in turn. */
public final class SharedSignIns {
    record Holder(@Nullable Principal user) {}

    private static final Link.Call<String, Holder> WHO = new Link.Call<>("/who", String.class, Holder.class);
    private static final Link.Call<String, Holder> SIGN_OUT = new Link.Call<>("/sign-out", String.class, Holder.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private final Replicas replicas;

    public SharedSignIns(Replicas replicas, Function<String, Optional<Principal>> ownUser, Consumer<String> forget) {
        this.replicas = replicas;
        replicas.link.answer(
                WHO, (ticket, sender) -> new Holder(ownUser.apply(ticket).orElse(null)));
        replicas.link.answer(SIGN_OUT, (ticket, sender) -> {
            forget.accept(ticket);
            return new Holder(null);
        });
    }

    public Optional<Principal> userOf(String ticket) {
        return ask(WHO, ticket);
    }

    public void signOut(String ticket) {
        ask(SIGN_OUT, ticket);
    }

    private Optional<Principal> ask(Link.Call<String, Holder> call, String ticket) {
        return replicas.firstAnswer(
                call, ticket, Peer::isReachable, TIMEOUT, (peer, holder) -> Optional.ofNullable(holder.user()));
    }
}
