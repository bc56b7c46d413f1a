package io.sluice.engine.session;

import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.definition.Definition;
import io.sluice.engine.definition.Definitions;
import io.sluice.engine.execution.Bindings;
import io.sluice.engine.execution.Planning;

/** Runs one session's CREATE and DROP. */
record Defining(SharedState shared, UserCatalog catalog, SessionPlans plans, Writes writes) {
    void perform(RunningQuery query, Definition definition, String sql, Bindings session) {
        var unused = Planning.runHere(query.state(), () -> {
            new Definitions(shared.registry, query.state())
                    .perform(definition, catalog, session.schema(), insert -> writes.run(query, insert, session));
            return definition;
        });
        writes.noteChange();
    }
}
