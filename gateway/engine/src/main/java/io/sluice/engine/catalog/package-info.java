/** The schemas and tables as one user sees them. */
@NullMarked
package io.sluice.engine.catalog;

import org.jspecify.annotations.NullMarked;
