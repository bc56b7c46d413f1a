package io.sluice.engine.catalog;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.engine.AccessPolicy.Name;
import io.sluice.engine.Catalog;
import io.sluice.engine.Right;
import io.sluice.engine.execution.Planning;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which names one user may define and drop. A refusal by the grants comes before any store is asked. */
public final class Namespace {
    private final UserCatalog catalog;
    private final Rights rights;
    private final Registry registry;

    Namespace(UserCatalog catalog, Rights rights) {
        this.catalog = catalog;
        this.rights = rights;
        this.registry = rights.lineage().registry();
    }

    public String user() {
        return rights.principal().name();
    }

    /** With the exact name of its schema. */
    public Name nameOf(TableName typed) {
        Name name = new Name(catalog.schemaOf(typed), typed.table());
        if (Catalog.isBuiltIn(name.schema())) {
            throw new SluiceException(ErrorCode.NOT_SUPPORTED, "Nothing can be defined or dropped in " + name.schema());
        }
        return name;
    }

    public Source source(Name name) {
        return rights.lineage().source(name.schema());
    }

    public void require(Right right, Name name) {
        if (!rights.isGranted(right, name) || registry.isReserved(name.schema(), name.table())) {
            throw denial(name, right.toString());
        }
        Planning.note(access -> access.found(name.schema(), name.table()));
    }

    /** Nobody defines what they could not then read. */
    public void requireDefinable(Name name) {
        require(Right.DDL, name);
        if (!rights.opensDefinition(name)) {
            throw denial(name, "select");
        }
    }

    public void requireMappable(Name stored) {
        if (!rights.mayMap(stored)) {
            Planning.note(access -> access.withheld(label(stored)));
            throw new SluiceException(
                    ErrorCode.ACCESS_DENIED,
                    "A table over '" + stored.table()
                            + "' needs a grant that allows select on all of the stored data of that name in "
                            + stored.schema());
        }
    }

    private static SluiceException denial(Name name, String right) {
        Planning.note(access -> access.withheld(label(name)));
        return new SluiceException(
                ErrorCode.ACCESS_DENIED,
                "This needs a grant that allows " + right + " on " + label(name)
                        + ", in a role that does not restrict it");
    }

    /** What already goes by this name in any letter case. Refuses a name that is taken by something that the user does not see. */
    public Optional<Name> holder(Name name) {
        List<Name> holders = holders(name);
        boolean isAwaited =
                holders.isEmpty() && rights.lineage().isReadByConfiguredView(name) && !rights.isAdministrator();
        if (isAwaited || !holders.stream().allMatch(this::knows)) {
            throw denial(name, Right.DDL.toString());
        }
        return holders.contains(name) ? Optional.of(name) : holders.stream().findFirst();
    }

    public Optional<Name> visibleHolder(Name name) {
        return holders(name).stream().filter(this::knows).findFirst();
    }

    private List<Name> holders(Name name) {
        Source source = source(name);
        source.refreshTableNames();
        return Stream.of(
                        registry.configuredNames(name.schema()),
                        registry.inForce(name.schema()).keySet().stream(),
                        source.tableNames().stream())
                .flatMap(names -> names)
                .filter(name.table()::equalsIgnoreCase)
                .map(table -> new Name(name.schema(), table))
                .toList();
    }

    /** Declaring stored data under its own name changes it for all of its readers, so that is for administrators. */
    public boolean mayRedeclare(Name name) {
        return rights.isAdministrator()
                && !isConfigured(name)
                && !registry.all().containsKey(name)
                && !rights.lineage().isReadByConfiguredView(name);
    }

    public boolean isConfigured(Name name) {
        return registry.isConfigured(name.schema(), name.table());
    }

    /** A definition stays known to its maker, who can then drop it after losing the right to its data. */
    public boolean knows(Name name) {
        Defined defined = registry.all().get(name);
        return rights.mayRead(name.schema(), name.table())
                || (defined != null && (defined.owner().equals(user()) || rights.isAdministrator()));
    }

    /** A name in another letter case, or in pg_catalog, can come to find a newer table than the one that the view was made on. */
    void requireSameNames(Defined.View view) {
        for (TableName typed : rights.lineage().namesIn(view.found())) {
            try {
                Relation found = catalog.search(typed.in(view.searchSchema()));
                Name name = new Name(found.schema(), found.name());
                if (!view.reads().contains(name)) {
                    throw new SluiceException(
                            ErrorCode.AMBIGUOUS_NAME,
                            "'" + typed.table() + "' now finds " + label(name)
                                    + ", which it did not when the view was made. Replace the view");
                }
            } catch (SluiceException failure) {
                throw new SluiceException(
                        failure.code(), "In the view " + label(view.name()) + ": " + failure.getMessage(), failure);
            }
        }
    }

    /** The statement that defines a relation, if SQL has defined it. */
    public Optional<String> statementOf(Relation relation) {
        Defined defined = rights.lineage().defined(relation.schema(), relation.name());
        if (defined != null && !rights.mayReadTextOf(defined)) {
            throw new SluiceException(
                    ErrorCode.ACCESS_DENIED,
                    "The definition of " + label(defined.name())
                            + " names what you may not see. DESCRIBE lists your columns");
        }
        return Optional.ofNullable(defined).map(Defined::statement);
    }

    public static String label(Name name) {
        return name.schema() + "." + name.table();
    }
}
