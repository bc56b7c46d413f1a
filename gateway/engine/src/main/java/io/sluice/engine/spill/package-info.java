/** Rows on disk, for the steps that outgrow their memory: in runs, in buckets by key, and sorted. */
@NullMarked
package io.sluice.engine.spill;

import org.jspecify.annotations.NullMarked;
