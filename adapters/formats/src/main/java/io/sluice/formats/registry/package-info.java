/** Schemas from a Confluent-compatible registry, or from files. */
@NullMarked
package io.sluice.formats.registry;

import org.jspecify.annotations.NullMarked;
