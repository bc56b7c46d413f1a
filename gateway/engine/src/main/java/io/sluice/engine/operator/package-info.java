/** The batch operators. A plan is a tree of them; it holds no state, so queries share it. */
@NullMarked
package io.sluice.engine.operator;

import org.jspecify.annotations.NullMarked;
