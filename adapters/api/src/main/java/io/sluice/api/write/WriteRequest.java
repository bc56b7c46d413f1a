package io.sluice.api.write;

import io.sluice.api.Column;
import java.util.List;

/**
 * What one statement writes. Its batches have the target's {@link WriteTarget#identity} if the kind chooses rows, and then
 * these columns, each in exactly its type and with no bad row.
 *
 * @param columns among {@link WriteTarget#columns}, each at most once. None for a DELETE.
 */
public record WriteRequest(WriteTarget target, WriteKind kind, List<Column> columns) {
    public WriteRequest {
        columns = List.copyOf(columns);
    }
}
