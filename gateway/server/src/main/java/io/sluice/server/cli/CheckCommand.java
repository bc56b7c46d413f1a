package io.sluice.server.cli;

import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.engine.Engine;
import io.sluice.engine.Principal;
import io.sluice.engine.Session;
import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import io.sluice.server.config.SchemaSettings;
import io.sluice.server.http.HttpEndpoint;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "check", description = "Validate a configuration file and reach every source in it.")
final class CheckCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command = CommandSpec.create();

    @Option(names = "--config", paramLabel = "FILE", required = true, description = "The YAML file.")
    private Path file = Path.of("");

    @Override
    public Integer call() {
        Configuration configuration = Configuration.read(file, System.getenv());
        HttpEndpoint.requireLoopback(configuration.server().host());
        PrintWriter out = command.commandLine().getOut();
        out.println(file + ": valid");
        boolean allWell = true;
        for (Map.Entry<String, SchemaSettings<?>> schema :
                configuration.schemas().entrySet()) {
            List<String> problems = check(schema.getKey(), schema.getValue());
            (problems.isEmpty() ? List.of("ok") : problems).forEach(line -> out.println(schema.getKey() + ": " + line));
            allWell &= problems.isEmpty();
        }
        return allWell && checkViews(configuration, out) ? 0 : 1;
    }

    private static boolean checkViews(Configuration configuration, PrintWriter out) {
        List<String> problems = new ArrayList<>();
        try (Engine engine = Gateway.engine(configuration);
                Session session = engine.openSession(Principal.ANONYMOUS)) {
            configuration
                    .schemas()
                    .forEach((name, schema) -> schema.views().keySet().forEach(view -> {
                        try {
                            session.catalog().columns(name, view);
                        } catch (SluiceException failure) {
                            problems.add(name + ": " + failure.getMessage());
                        }
                    }));
        }
        problems.forEach(out::println);
        return problems.isEmpty();
    }

    private static List<String> check(String name, SchemaSettings<?> schema) {
        try (Source source = schema.create(name)) {
            return source.check();
        } catch (SluiceException failure) {
            return List.of(String.valueOf(failure.getMessage()));
        }
    }
}
