/**
 * What a front end sees of the engine: it opens a {@link io.sluice.engine.Session}, executes SQL, and takes batches
 * from a {@link io.sluice.engine.Query}. Every failure is a {@link io.sluice.api.SluiceException}.
 */
@NullMarked
package io.sluice.engine;

import org.jspecify.annotations.NullMarked;
