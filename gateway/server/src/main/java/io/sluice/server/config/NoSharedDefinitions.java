package io.sluice.server.config;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.write.DefinitionStore;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The store of replicas that have no {@code definitions} section. A definition must not exist on one of them alone. */
final class NoSharedDefinitions implements DefinitionStore {
    @Override
    public Map<String, String> read() {
        return Map.of();
    }

    @Override
    public void update(UnaryOperator<Map<String, String>> change) {
        throw new SluiceException(
                ErrorCode.NOT_SUPPORTED,
                "These replicas have nowhere to share definitions. Add a definitions section to the configuration.");
    }
}
