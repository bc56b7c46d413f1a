package io.sluice.engine;

import io.sluice.api.SluiceException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of a batch.
 *
 * @param counts the rows of each entry that is known to be done, from the first on. All of them, unless there is a failure.
 * @param failure its message says what else was written
 */
public record BatchOutcome(List<Long> counts, @Nullable SluiceException failure) {
    public void requireSuccess() {
        if (failure != null) {
            throw failure;
        }
    }
}
