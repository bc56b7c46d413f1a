package io.sluice.engine;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How an engine reaches those beside it. Each of them decides by its own rules what a user may see and kill. */
public interface OtherReplicas {
    OtherReplicas NONE = new OtherReplicas() {
        @Override
        public @Nullable String ownName() {
            return null;
        }

        @Override
        public List<Map<String, Object>> rows(Activity table, Principal viewer, Consumer<String> warn) {
            return List.of();
        }

        @Override
        public Kill kill(String queryId, Principal killer, Consumer<String> warn) {
            return Kill.UNKNOWN;
        }
    };

    /** The system tables that span replicas. */
    enum Activity {
        QUERIES,
        SESSIONS
    }

    /** Of the outcomes on several replicas, the first in this order counts. */
    enum Kill {
        DONE,
        NOT_ALLOWED,
        UNKNOWN
    }

    /** Null for a gateway that stands alone. */
    @Nullable String ownName();

    /** What {@link Engine#ownRows} gives on each. It warns of each replica that does not answer. */
    List<Map<String, Object>> rows(Activity table, Principal viewer, Consumer<String> warn);

    /** Calls {@link Engine#killOwn} on each. */
    Kill kill(String queryId, Principal killer, Consumer<String> warn);
}
