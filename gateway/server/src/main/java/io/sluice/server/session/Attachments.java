package io.sluice.server.session;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** What a front end keeps with a session or a statement: one object of each class, made on first use. */
public final class Attachments {
    private final Map<Class<?>, Object> objects = new ConcurrentHashMap<>();

    public <T> T get(Class<T> type, Supplier<T> create) {
        return type.cast(objects.computeIfAbsent(type, absent -> create.get()));
    }
}
