package io.sluice.engine;

import java.util.List;

/**
 * Adds functions to SQL. A plugin names its library for {@link java.util.ServiceLoader}. A source can be a library too,
 * and its functions can then also be called by the name of its schema.
 */
public interface FunctionLibrary {
    /** Called for each query that is planned, so it is cheap and calls no store. */
    List<UserFunction> functions();
}
