/** The configuration file, bound to records. No error repeats a value from it, since any of them can be a secret. */
@NullMarked
package io.sluice.server.config;

import org.jspecify.annotations.NullMarked;
