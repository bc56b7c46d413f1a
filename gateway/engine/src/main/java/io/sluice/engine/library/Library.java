package io.sluice.engine.library;

import io.sluice.api.type.DataType;
import io.sluice.engine.function.Scalar;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects signatures. Of a name's forms, the first that fits is called. A name that starts with $ is internal. */
public final class Library {
    interface Unary<A> {
        @Nullable Object apply(A first);
    }

    interface Binomial<A, B> {
        @Nullable Object apply(A first, B second);
    }

    interface Ternary<A, B, C> {
        @Nullable Object apply(A first, B second, C third);
    }

    private static final Signature.Typing AS_FIRST = (arguments, constants) -> arguments.get(0);

    private final Map<String, List<Signature>> functions = new LinkedHashMap<>();

    private Library() {}

    public static Map<String, List<Signature>> all() {
        Library library = new Library();
        NumberFunctions.addTo(library);
        TextFunctions.addTo(library);
        TimeFunctions.addTo(library);
        WindowFunctions.addTo(library);
        JsonFunctions.addTo(library);
        CollectionFunctions.addTo(library);
        return library.functions;
    }

    /** These can be called like the others, but are for clients and not for people, so no listing has them. */
    public static Map<String, List<Signature>> ofPostgres() {
        Library library = new Library();
        PostgresFunctions.addTo(library);
        return library.functions;
    }

    @SuppressWarnings("unchecked") // The form says what the arguments are.
    <A> void add(String form, Unary<A> code) {
        addAny(form, x -> code.apply((A) x[0]));
    }

    @SuppressWarnings("unchecked") // The form says what the arguments are.
    <A, B> void add(String form, Binomial<A, B> code) {
        addAny(form, x -> code.apply((A) x[0], (B) x[1]));
    }

    @SuppressWarnings("unchecked") // The form says what the arguments are.
    <A, B, C> void add(String form, Ternary<A, B, C> code) {
        addAny(form, x -> code.apply((A) x[0], (B) x[1], (C) x[2]));
    }

    /** For code that takes its arguments as an array. A computed result has the type of the first. */
    void addAny(String form, Scalar code) {
        addComputed(form, AS_FIRST, code);
    }

    void addComputed(String form, Signature.Typing typing, Scalar code) {
        put(Signature.parse(form, typing, false, types -> code));
    }

    void addTakingNulls(String form, Scalar code) {
        put(Signature.parse(form, AS_FIRST, true, types -> code));
    }

    /** For code that depends on the types of its arguments. */
    void addByType(String form, Function<List<DataType>, Scalar> code) {
        put(Signature.parse(form, AS_FIRST, false, code));
    }

    /** Gives the forms that a function has so far other names. */
    void alias(String name, String... others) {
        for (String other : others) {
            functions.put(other, Objects.requireNonNull(functions.get(name)));
        }
    }

    private void put(Signature signature) {
        functions.computeIfAbsent(signature.name(), name -> new ArrayList<>()).add(signature);
    }

    /** An optional argument. */
    @SuppressWarnings("unchecked") // The form says what the arguments are.
    static <T> T optional(Object[] arguments, int index, T otherwise) {
        return index < arguments.length ? (T) arguments[index] : otherwise;
    }
}
