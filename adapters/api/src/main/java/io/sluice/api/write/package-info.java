/** How an adapter takes rows, and tables that SQL defines. */
@NullMarked
package io.sluice.api.write;

import org.jspecify.annotations.NullMarked;
