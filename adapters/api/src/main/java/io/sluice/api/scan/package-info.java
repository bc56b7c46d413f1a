/** What the engine asks of a table, and how the table answers. */
@NullMarked
package io.sluice.api.scan;

import org.jspecify.annotations.NullMarked;
