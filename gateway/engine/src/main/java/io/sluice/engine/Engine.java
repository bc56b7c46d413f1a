package io.sluice.engine;

import io.sluice.api.Source;
import io.sluice.engine.session.ActivityTable;
import io.sluice.engine.session.EngineSession;
import io.sluice.engine.session.SharedState;
import java.util.List;
import java.util.Map;

/** Plans and runs SQL over some sources, for any number of sessions. */
public final class Engine implements AutoCloseable {
    private final SharedState shared;

    /** The sources go by the names of their schemas. The engine closes them. */
    public Engine(Map<String, Source> sources, EngineOptions options) {
        this(sources, Map.of(), options);
    }

    /** The views are their queries, by schema and name. A view hides a table of its name. */
    public Engine(Map<String, Source> sources, Map<String, Map<String, String>> views, EngineOptions options) {
        this(sources, views, options, ActivityListener.NONE);
    }

    public Engine(
            Map<String, Source> sources,
            Map<String, Map<String, String>> views,
            EngineOptions options,
            ActivityListener listener) {
        this(sources, views, options, listener, DefinitionStorage.VIEWS_IN_MEMORY);
    }

    public Engine(
            Map<String, Source> sources,
            Map<String, Map<String, String>> views,
            EngineOptions options,
            ActivityListener listener,
            DefinitionStorage storage) {
        shared = new SharedState(sources, views, options, listener, storage);
    }

    public Session openSession(Principal principal) {
        return new EngineSession(shared, principal);
    }

    /** From now on, listings of queries and sessions and KILL QUERY reach the others too. */
    public void join(OtherReplicas others) {
        shared.join(others);
    }

    /** This engine's part of a system table, with each value under the name of its column. */
    public List<Map<String, Object>> ownRows(OtherReplicas.Activity table, Principal viewer) {
        return new ActivityTable(shared, table, viewer).ownRows();
    }

    public OtherReplicas.Kill killOwn(String queryId, Principal killer) {
        return shared.killOwn(queryId, killer);
    }

    /** Every table, whatever the grants, for checking a configuration. */
    public Catalog wholeCatalog() {
        return shared.newCatalog(Principal.ANONYMOUS, AccessPolicy.ALLOW_ALL);
    }

    /** Throws if the stored definitions cannot be read. */
    public void checkDefinitions() {
        shared.registry().reload();
    }

    public Meters meters() {
        return shared.resources().tally();
    }

    /** The bytes that running queries hold. */
    public long reservedBytes() {
        return shared.resources().reservedBytes();
    }

    /** The bytes that running queries have on disk. */
    public long spilledBytes() {
        return shared.resources().diskBytes();
    }

    @Override
    public void close() {
        shared.close();
    }
}
