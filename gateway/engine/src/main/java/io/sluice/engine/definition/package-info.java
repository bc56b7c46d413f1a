/** Tables and views that SQL defines, and where they are kept. */
@NullMarked
package io.sluice.engine.definition;

import org.jspecify.annotations.NullMarked;
