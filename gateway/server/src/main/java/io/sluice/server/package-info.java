/** Puts the gateway together: sources, the engine, the session core and the front ends. */
@NullMarked
package io.sluice.server;

import org.jspecify.annotations.NullMarked;
