/** The scalar functions that a query can call, as tables of signatures and their code. Knows no Calcite. */
@NullMarked
package io.sluice.engine.library;

import org.jspecify.annotations.NullMarked;
