/** Finds equal keys, for grouping, joins and DISTINCT. */
@NullMarked
package io.sluice.engine.hash;

import org.jspecify.annotations.NullMarked;
