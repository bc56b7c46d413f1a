/** Serves a Calcite model with Apache's own Avatica server. */
@NullMarked
package io.sluice.examples.avatica;

import org.jspecify.annotations.NullMarked;
