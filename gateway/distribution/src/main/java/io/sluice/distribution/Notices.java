package io.sluice.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Writes the third-party notices: each library of the SBOM with its licences, and then every text, once. */
public final class Notices {
    private static final Pattern LEGAL_FILE = Pattern.compile("(?i)(?!.*\\.class$).*(licen[cs]e|notice|copying)[^/]*");

    private final Map<String, Integer> texts = new LinkedHashMap<>();
    private final Properties known = new Properties();

    private Notices() throws IOException {
        known.load(new StringReader(
                Resources.toString(Resources.getResource(Notices.class, "libraries.properties"), UTF_8)));
    }

    /** Takes the SBOM, which it corrects, the class path that it describes, and the file to write. */
    public static void main(String[] arguments) throws IOException {
        Map<String, File> jars = new TreeMap<>();
        for (String entry : Splitter.on(File.pathSeparator).split(arguments[1])) {
            File jar = new File(entry);
            jars.put(jar.getName(), jar);
        }
        ObjectMapper json = new ObjectMapper();
        JsonNode sbom = json.readTree(new File(arguments[0]));
        Notices notices = new Notices();
        notices.correctLicences(sbom);
        json.writerWithDefaultPrettyPrinter().writeValue(new File(arguments[0]), sbom);
        Files.writeString(Path.of(arguments[2]), notices.of(sbom, jars));
    }

    private void correctLicences(JsonNode sbom) {
        Map<String, JsonNode> licences = new TreeMap<>();
        sbom.findValues("license")
                .forEach(licence -> licences.put(licence.path("id").asText(), licence));
        for (JsonNode library : sbom.path("components")) {
            String id = known.getProperty(library.path("group").asText() + ".licence");
            if (id != null) {
                ((ObjectNode) library).putArray("licenses").addObject().set("license", licences.get(id));
            }
        }
    }

    private String of(JsonNode sbom, Map<String, File> jars) throws IOException {
        Map<String, String> libraries = new TreeMap<>();
        for (JsonNode library : sbom.path("components")) {
            String name = library.path("name").asText() + "-"
                    + library.path("version").asText() + ".jar";
            if (!library.path("group").asText().equals("io.sluice")) {
                File jar = jars.get(name);
                if (jar == null) {
                    throw new IOException(name + " is in the SBOM and not on the class path");
                }
                libraries.put(name, describe(library, jar));
            }
        }
        StringBuilder notices = new StringBuilder("""
                Sluice includes these libraries, unchanged, in lib. Each is followed by the licences that it declares and
                the legal files in its jar. A number refers to a text further down. The JDBC driver has those of the
                libraries inside it in its own META-INF.
                """);
        libraries.forEach((name, description) -> notices.append("\n" + name + "\n" + description));
        texts.forEach((text, number) -> notices.append("\n======== [" + number + "] ========\n\n" + text + "\n"));
        return notices.toString();
    }

    private String describe(JsonNode library, File jar) throws IOException {
        List<String> lines = new ArrayList<>(List.of(library.path("purl").asText()));
        String copyright = known.getProperty(library.path("group").asText() + ".copyright");
        if (copyright != null) {
            lines.add(copyright);
        }
        boolean hasText = false;
        for (JsonNode choice : library.path("licenses")) {
            JsonNode licence = choice.path("license");
            String name = licence.path("id")
                    .asText(licence.path("name")
                            .asText(choice.path("expression").asText()));
            byte[] text = Base64.getDecoder().decode(licence.at("/text/content").asText());
            hasText |= text.length > 0;
            lines.add("Licence: " + name + " "
                    + (text.length > 0 ? cite(text) : licence.path("url").asText()));
        }
        try (ZipFile zip = new ZipFile(jar)) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (LEGAL_FILE.matcher(entry.getName()).matches()) {
                    hasText = true;
                    lines.add(entry.getName() + " "
                            + cite(zip.getInputStream(entry).readAllBytes()));
                }
            }
        }
        if (!hasText) {
            throw new IOException(jar.getName() + " has no licence text. Name its licence in libraries.properties.");
        }
        return String.join("\n", lines).indent(2);
    }

    private String cite(byte[] text) {
        return "[" + texts.computeIfAbsent(new String(text, UTF_8).strip(), unseen -> texts.size() + 1) + "]";
    }
}
