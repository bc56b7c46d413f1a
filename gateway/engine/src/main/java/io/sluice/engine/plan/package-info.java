/** From a syntax tree to a tree of operators, through Calcite's validator and rules. */
@NullMarked
package io.sluice.engine.plan;

import org.jspecify.annotations.NullMarked;
