/** Calcite's models as Sluice's schemas, and Sluice's sources as Calcite's schemas. */
@NullMarked
package io.sluice.calcite;

import org.jspecify.annotations.NullMarked;
