package io.sluice.engine.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as a statement names it.
 *
 * @param function a source's other view of the table, as in {@code TABLE(kafka.latest('orders'))}
 * @param defaultSchema where the table is if the parts name no schema
 */
public record TableName(
        List<String> parts,
        @Nullable String function,
        @Nullable String defaultSchema) {
    String table() {
        return parts.get(parts.size() - 1);
    }
}
