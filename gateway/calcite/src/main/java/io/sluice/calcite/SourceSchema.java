package io.sluice.calcite;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.sluice.api.Source;
import io.sluice.engine.Engine;
import io.sluice.engine.EngineOptions;
import io.sluice.engine.Principal;
import io.sluice.engine.Session;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.schema.impl.AbstractSchema;

/** A source as a schema of plain Calcite. Each scan is a query to an engine, which pushes it down to the store. */
public final class SourceSchema extends AbstractSchema implements AutoCloseable {
    private final String name;
    private final Engine engine;
    private final Session session;

    /** The views are their queries, by name. */
    public SourceSchema(String name, Source source, Map<String, String> views) {
        this.name = name;
        engine = new Engine(Map.of(name, source), Map.of(name, views), EngineOptions.defaults(name));
        session = engine.openSession(Principal.ANONYMOUS);
    }

    /** The session that runs the scans. Its {@code system.queries} shows what each has read. */
    public Session session() {
        return session;
    }

    @Override
    protected Map<String, org.apache.calcite.schema.Table> getTableMap() {
        return Maps.asMap(
                Set.copyOf(session.catalog().tables(name)),
                table -> new SourceTable(
                        session,
                        Sql.name(name) + "." + Sql.name(table),
                        Suppliers.memoize(() -> session.catalog().columns(name, table))));
    }

    @Override
    public void close() {
        engine.close();
    }
}
