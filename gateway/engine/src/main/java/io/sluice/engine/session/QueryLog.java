package io.sluice.engine.session;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The running queries, and the latest that have ended. */
final class QueryLog {
    private static final int ENDED_QUERIES = 1000;

    private final Map<String, RunningQuery> queries = new LinkedHashMap<>();
    private final Deque<String> ended = new ArrayDeque<>();

    synchronized void started(RunningQuery query) {
        queries.put(query.id(), query);
    }

    synchronized void ended(RunningQuery query) {
        if (queries.containsKey(query.id())) {
            ended.add(query.id());
        }
        if (ended.size() > ENDED_QUERIES) {
            queries.remove(ended.remove());
        }
    }

    synchronized void forget(RunningQuery query) {
        queries.remove(query.id());
    }

    synchronized Optional<RunningQuery> find(String id) {
        return Optional.ofNullable(queries.get(id));
    }

    /** In the order in which they started. */
    synchronized List<RunningQuery> all() {
        return List.copyOf(queries.values());
    }
}
