/** Window functions, over the sorted rows of one partition. */
@NullMarked
package io.sluice.engine.window;

import org.jspecify.annotations.NullMarked;
