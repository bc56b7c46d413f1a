/** SQL types and their values. */
@NullMarked
package io.sluice.api.type;

import org.jspecify.annotations.NullMarked;
