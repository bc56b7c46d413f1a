package io.sluice.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import com.google.common.io.Files;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The console's files, read from the class path on first use. Nothing else on that path can be named. */
final class PageFiles {
    private static final String FOLDER = "io/sluice/console/";
    private static final String LIBRARY = "lib/";
    private static final Pattern OWN = Pattern.compile("[a-z-]+\\.(js|css|svg|ini)");
    private static final Map<String, String> TYPES = Map.of(
            "js", "text/javascript;charset=utf-8",
            "css", "text/css;charset=utf-8",
            "svg", "image/svg+xml",
            "ini", "text/plain;charset=utf-8");

    record File(String type, String tag, ByteBuffer content) {}

    private final Supplier<Properties> libraries = Suppliers.memoize(PageFiles::readLibraries);
    private final Map<String, File> read = new ConcurrentHashMap<>();

    String page(String nonce) throws IOException {
        ObjectNode importMap = JsonNodeFactory.instance.objectNode();
        ObjectNode imports = importMap.putObject("imports");
        libraries.get().stringPropertyNames().forEach(name -> imports.put(name, "./console/" + LIBRARY + name));
        return Resources.toString(Resources.getResource(FOLDER + "index.html"), UTF_8)
                .replace("NONCE", nonce)
                .replace("{ \"imports\": {} }", importMap.toString());
    }

    @Nullable File find(String name) throws IOException {
        File known = read.get(name);
        if (known != null) {
            return known;
        }
        String resource = name.startsWith(LIBRARY)
                ? libraries.get().getProperty(name.substring(LIBRARY.length()))
                : OWN.matcher(name).matches() ? FOLDER + name : null;
        URL location =
                resource == null ? null : PageFiles.class.getClassLoader().getResource(resource);
        if (location == null) {
            return null;
        }
        byte[] content = Resources.toByteArray(location);
        File file = new File(
                TYPES.getOrDefault(Files.getFileExtension(location.getPath()), "application/octet-stream"),
                '"' + Hashing.farmHashFingerprint64().hashBytes(content).toString() + '"',
                ByteBuffer.wrap(content).asReadOnlyBuffer());
        // A file in a folder is one that a developer is editing.
        if (!location.getProtocol().equals("file")) {
            read.put(name, file);
        }
        return file;
    }

    private static Properties readLibraries() {
        try (InputStream input =
                Resources.getResource(FOLDER + "libraries.properties").openStream()) {
            Properties libraries = new Properties();
            libraries.load(input);
            return libraries;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
