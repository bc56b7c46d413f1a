/** Rows as columns. Batches and vectors are immutable, so they pass between threads and operators without a copy. */
@NullMarked
package io.sluice.api.batch;

import org.jspecify.annotations.NullMarked;
