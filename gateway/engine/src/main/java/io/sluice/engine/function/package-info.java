/** What operators and functions compute, on values as {@link io.sluice.api.type.DataType} describes them. */
@NullMarked
package io.sluice.engine.function;

import org.jspecify.annotations.NullMarked;
