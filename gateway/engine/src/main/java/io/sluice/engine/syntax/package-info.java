/** From text to a syntax tree, by Sluice's grammar in {@code src/main/codegen}. */
@NullMarked
package io.sluice.engine.syntax;

import org.jspecify.annotations.NullMarked;
