/** The aggregate functions. */
@NullMarked
package io.sluice.engine.aggregate;

import org.jspecify.annotations.NullMarked;
