package io.sluice.engine.execution;

import io.sluice.api.scan.DataCache;
import io.sluice.api.scan.QueryContext;
import java.util.function.Supplier;

/** A view of a query. What a source counts or says is not passed on here, since some views must keep that from the user. */
public interface ForwardingContext extends QueryContext {
    QueryContext query();

    @Override
    default int parallelism() {
        return query().parallelism();
    }

    @Override
    default boolean readsUncommitted() {
        return query().readsUncommitted();
    }

    @Override
    default <T> T pin(Object key, Class<T> type, Supplier<T> value) {
        return query().pin(key, type, value);
    }

    @Override
    default DataCache cache() {
        return query().cache();
    }

    @Override
    default void checkCancelled() {
        query().checkCancelled();
    }
}
