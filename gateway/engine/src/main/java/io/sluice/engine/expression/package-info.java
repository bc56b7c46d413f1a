/** Calcite's row expressions, made ready to run on batches. */
@NullMarked
package io.sluice.engine.expression;

import org.jspecify.annotations.NullMarked;
