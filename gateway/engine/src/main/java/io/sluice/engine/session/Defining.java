package io.sluice.engine.session;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.definition.Definition;
import io.sluice.engine.execution.Bindings;

/** Runs one session's CREATE and DROP. */
record Defining(SharedState shared, UserCatalog catalog, SessionPlans plans, Writes writes) {
    @SuppressWarnings("DoNotCallSuggester") // The grammar gives no definition to call it with.
    void perform(RunningQuery query, Definition definition, String sql, Bindings session) {
        throw new SluiceException(ErrorCode.NOT_SUPPORTED, definition.kind() + " is not supported");
    }
}
