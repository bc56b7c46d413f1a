package io.sluice.api.batch;

import io.sluice.api.SluiceException;
import java.util.BitSet;
import java.util.function.Supplier;

/**
 * A row of a batch that could not be read in full. It fails the query only if it survives every condition that can be
 * evaluated on it.
 *
 * @param columns the columns of the batch that hold NULL in place of a value; nobody changes the set
 * @param reason what is wrong with the record, for {@code _error}
 * @param failure the error that names the record, the reason and the way forward. It is called only when the row does
 *     fail a query.
 */
public record BadRow(int row, BitSet columns, String reason, Supplier<SluiceException> failure) {
    public BadRow at(int newRow, BitSet newColumns) {
        return new BadRow(newRow, newColumns, reason, failure);
    }
}
