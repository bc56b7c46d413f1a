package io.sluice.formats;

import io.sluice.api.Column;
import java.util.List;

/** Records that have no fields, and are shown whole. */
public enum OpaqueFormat implements Format {
    TEXT,
    BYTES;

    @Override
    public List<Column> columns() {
        return List.of();
    }

    @Override
    public boolean isComplete() {
        return false;
    }

    @Override
    public Decoder decoder(List<Column> wanted) {
        return (data, start, end, builders) -> null;
    }
}
