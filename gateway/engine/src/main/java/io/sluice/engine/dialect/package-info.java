/** Where Sluice's SQL differs from Calcite's defaults: types, names, coercion and the set of functions. */
@NullMarked
package io.sluice.engine.dialect;

import org.jspecify.annotations.NullMarked;
