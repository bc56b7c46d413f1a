/** A plugin that adds a type of schema. */
@NullMarked
package io.sluice.examples.adapter;

import org.jspecify.annotations.NullMarked;
