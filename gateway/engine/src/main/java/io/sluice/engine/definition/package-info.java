/** CREATE and DROP: their syntax, their rules, and the file that keeps what they define. */
@NullMarked
package io.sluice.engine.definition;

import org.jspecify.annotations.NullMarked;
