/** What the build runs to make the distribution. None of it is shipped. */
@NullMarked
package io.sluice.distribution;

import org.jspecify.annotations.NullMarked;
