/**
 * What an adapter implements. A {@link io.sluice.api.Source} lists tables; a {@link io.sluice.api.Table} cuts a scan
 * into splits and reads each as column batches. Nothing here knows the planner or any store.
 */
@NullMarked
package io.sluice.api;

import org.jspecify.annotations.NullMarked;
