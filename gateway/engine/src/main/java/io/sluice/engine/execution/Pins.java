package io.sluice.engine.execution;

import com.google.common.base.Suppliers;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The values of {@link io.sluice.api.scan.QueryContext#pin}, each computed once. Safe for threads. */
public final class Pins {
    private final Map<Object, Supplier<Object>> values = new ConcurrentHashMap<>();

    public <T> T get(Object key, Class<T> type, Supplier<T> value) {
        // The value is computed outside the map's lock, since it calls the store and can pin others.
        return type.cast(values.computeIfAbsent(key, absent -> Suppliers.<Object>memoize(value::get))
                .get());
    }

    void clear() {
        values.clear();
    }
}
