/** The commands. Results go to standard output, and everything else to standard error. */
@NullMarked
package io.sluice.server.cli;

import org.jspecify.annotations.NullMarked;
