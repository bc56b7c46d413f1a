package io.sluice.server.cli;

import com.google.common.base.Ticker;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.auth.login.LoginListener;
import io.sluice.auth.login.Logins;
import io.sluice.auth.roles.GrantCheck;
import io.sluice.auth.roles.Roles;
import io.sluice.engine.Catalog;
import io.sluice.engine.Engine;
import io.sluice.engine.SparkCluster;
import io.sluice.engine.SparkScan;
import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import io.sluice.server.config.SchemaSettings;
import io.sluice.server.config.SparkSettings;
import io.sluice.server.session.Failures;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "check", description = "Validate a configuration and reach every source in it.", sortOptions = false)
final class CheckCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command = CommandSpec.create();

    @Mixin
    private SourceOptions sources = new SourceOptions();

    @Override
    public Integer call() {
        Configuration configuration = sources.configuration();
        if (sources.file() == null && configuration.schemas().isEmpty()) {
            throw new ParameterException(command.commandLine(), "Give --config FILE, or the flags that serve takes.");
        }
        configuration.server().safeAddress(configuration.auth() != null);
        configuration.readTls();
        List<String> loginProblems = configuration.auth() == null
                ? List.of()
                : new Logins(configuration.auth(), LoginListener.NONE, Ticker.systemTicker()).reachServers();
        PrintWriter out = command.commandLine().getOut();
        if (sources.file() != null) {
            out.println(sources.file() + ": valid");
        }
        loginProblems.forEach(problem -> out.println("auth: " + problem));
        boolean allWell = loginProblems.isEmpty();
        for (Map.Entry<String, SchemaSettings<?>> schema :
                configuration.schemas().entrySet()) {
            List<String> problems = check(schema.getKey(), schema.getValue());
            (problems.isEmpty() ? List.of("ok") : problems).forEach(line -> out.println(schema.getKey() + ": " + line));
            allWell &= problems.isEmpty();
        }
        SparkSettings spark = configuration.engine().spark();
        if (spark != null) {
            List<String> problems = check(spark, configuration);
            (problems.isEmpty() ? List.of("ok") : problems).forEach(line -> out.println("spark: " + line));
            allWell &= problems.isEmpty();
        }
        boolean namesAreWell = checkViewsAndGrants(configuration, out);
        boolean definitionsAreWell = checkDefinitions(configuration, out);
        return allWell && namesAreWell && definitionsAreWell ? 0 : 1;
    }

    private static boolean checkDefinitions(Configuration configuration, PrintWriter out) {
        try (Engine engine = Gateway.engine(configuration)) {
            engine.checkDefinitions();
            return true;
        } catch (SluiceException failure) {
            out.println("definitions: " + failure.getMessage());
            return false;
        }
    }

    private static boolean checkViewsAndGrants(Configuration configuration, PrintWriter out) {
        if (configuration.auth() == null
                && configuration.schemas().values().stream()
                        .allMatch(schema -> schema.views().isEmpty())) {
            return true;
        }
        List<String> problems = new ArrayList<>();
        Roles policy = new Roles(Map.of());
        try (Engine engine = Gateway.engine(configuration, policy)) {
            Catalog catalog = engine.wholeCatalog();
            configuration
                    .schemas()
                    .forEach((name, schema) -> schema.views().keySet().forEach(view -> {
                        try {
                            catalog.columns(name, view);
                        } catch (SluiceException failure) {
                            problems.add(name + ": " + failure.getMessage());
                        }
                    }));
            if (configuration.auth() != null) {
                GrantCheck grants = new GrantCheck(configuration.auth().roles(), catalog);
                Stream.concat(grants.names().stream(), grants.reading(engine, policy).stream())
                        .forEach(problem -> problems.add("auth: " + problem));
            }
        } catch (SluiceException sourceIsDown) {
            problems.add("auth: The grants could not be checked. " + sourceIsDown.getMessage());
        }
        problems.forEach(out::println);
        return problems.isEmpty();
    }

    /** Spark reads the schemas whose tables can be declared. */
    private static List<String> check(SparkSettings spark, Configuration configuration) {
        List<SparkScan> checks = new ArrayList<>();
        configuration.schemas().forEach((name, schema) -> {
            try (Source source = schema.create(name)) {
                if (source.definer().isPresent()) {
                    checks.add(SparkScan.checking(name, source.storeId().orElse(null)));
                }
            } catch (SluiceException reportedAbove) {
                checks.add(SparkScan.checking(name, null));
            }
        });
        try (SparkCluster cluster = spark.newCluster()) {
            return cluster.check(checks);
        }
    }

    private static List<String> check(String name, SchemaSettings<?> schema) {
        try (Source source = schema.create(name)) {
            return source.check();
        } catch (RuntimeException failure) {
            return List.of(String.valueOf(Failures.forUser(failure).getMessage()));
        }
    }
}
