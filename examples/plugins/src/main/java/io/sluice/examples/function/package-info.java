/** A plugin that adds a function. */
@NullMarked
package io.sluice.examples.function;

import org.jspecify.annotations.NullMarked;
