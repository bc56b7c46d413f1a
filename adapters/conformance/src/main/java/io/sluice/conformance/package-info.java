/** For the tests of adapters: the suite that each inherits, and ways to read a table without the engine. */
@NullMarked
package io.sluice.conformance;

import org.jspecify.annotations.NullMarked;
