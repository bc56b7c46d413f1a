package io.sluice.server.replica;

import io.sluice.engine.Engine;
import io.sluice.engine.OtherReplicas;
import io.sluice.engine.Principal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Lists, kills and cancels on the other replicas, and does the same for them. */
public final class SharedActivity implements OtherReplicas {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    record Listing(Activity table, Principal viewer) {}

    record Rows(List<Map<String, Object>> rows) {}

    record Killing(String queryId, Principal killer) {}

    private static final Link.Call<Listing, Rows> LIST = new Link.Call<>("/list", Listing.class, Rows.class);
    private static final Link.Call<Killing, Kill> KILL = new Link.Call<>("/kill", Killing.class, Kill.class);
    private static final Link.Call<Long, Boolean> CANCEL = new Link.Call<>("/cancel", Long.class, Boolean.class);

    private final Replicas replicas;

    public SharedActivity(Replicas replicas) {
        this.replicas = replicas;
    }

    public void share(Engine engine) {
        engine.join(this);
        replicas.link.answer(LIST, (asked, sender) -> new Rows(engine.ownRows(asked.table(), asked.viewer())));
        replicas.link.answer(KILL, (asked, sender) -> engine.killOwn(asked.queryId(), asked.killer()));
    }

    public void shareCancels(LongConsumer cancelOwn) {
        replicas.link.answer(CANCEL, (key, sender) -> {
            cancelOwn.accept(key);
            return true;
        });
    }

    /** Returns when it is done, since a client then sends its next query, which the cancel must not hit. */
    public void cancel(long key) {
        askAll(CANCEL, key, unanswered -> {});
    }

    @Override
    public String ownName() {
        return replicas.name();
    }

    @Override
    public List<Map<String, Object>> rows(Activity table, Principal viewer, Consumer<String> warn) {
        return askAll(LIST, new Listing(table, viewer), warn).stream()
                .flatMap(answer -> answer.rows().stream())
                .toList();
    }

    @Override
    public Kill kill(String queryId, Principal killer, Consumer<String> warn) {
        return askAll(KILL, new Killing(queryId, killer), warn).stream()
                .min(Comparator.naturalOrder())
                .orElse(Kill.UNKNOWN);
    }

    private <Q, A> List<A> askAll(Link.Call<Q, A> call, Q question, Consumer<String> warn) {
        Map<Peer, CompletableFuture<A>> asked = new LinkedHashMap<>();
        for (Peer peer : replicas.others()) {
            asked.put(
                    peer,
                    peer.isReachable()
                            ? replicas.link.ask(peer, call, question, TIMEOUT)
                            : CompletableFuture.failedFuture(new TimeoutException()));
        }
        List<A> answers = new ArrayList<>();
        asked.forEach((peer, answer) -> {
            try {
                answers.add(answer.join());
            } catch (CompletionException unanswered) {
                warn.accept("The replica " + peer.name() + " did not answer, so its queries and sessions are left out");
            }
        });
        return answers;
    }
}
