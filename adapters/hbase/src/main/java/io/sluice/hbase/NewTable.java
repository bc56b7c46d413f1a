package io.sluice.hbase;

import com.google.common.primitives.Ints;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.hbase.key.KeyPrefix;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** How to make the table of a mapping. */
record NewTable(Map<String, Object> options, TableMapping mapping) {
    /** Those that say how to make a table, and are no part of its mapping. */
    static final List<String> OPTIONS = List.of("split-at", "ttl", "versions");

    private static final int MAX_REGIONS = 256;
    private static final int MAX_REGIONS_OF_A_PREFIX = 16;
    private static final int MAX_FAMILIES = 16;
    private static final int MAX_VERSIONS = 1000;
    private static final Pattern DURATION = Pattern.compile("([1-9][0-9]{0,9}) ?([smhd])");

    void checkOptions() {
        timeToLive();
        versions();
        splitKeys();
    }

    TableDescriptor descriptor(TableName name) {
        List<Binary> families = Objects.requireNonNullElse(mapping.columns(), List.<ColumnMapping>of()).stream()
                .map(column -> column.toColumn().family())
                .distinct()
                .toList();
        if (families.size() > MAX_FAMILIES) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED, "A new table can have at most " + MAX_FAMILIES + " column families");
        }
        TableDescriptorBuilder table = TableDescriptorBuilder.newBuilder(name);
        for (Binary family : families.isEmpty() ? List.of(Binary.ofText(SketchedEntry.FAMILY)) : families) {
            try {
                table.setColumnFamily(ColumnFamilyDescriptorBuilder.newBuilder(family.bytes())
                        .setTimeToLive(timeToLive())
                        .setMaxVersions(versions())
                        .build());
            } catch (IllegalArgumentException e) {
                throw SketchedEntry.invalid("'" + family.asText() + "' cannot be the name of a column family");
            }
        }
        return table.build();
    }

    private int timeToLive() {
        if (!options.containsKey("ttl")) {
            return HConstants.FOREVER;
        }
        Matcher matcher = DURATION.matcher(String.valueOf(options.get("ttl")));
        long seconds = !matcher.matches()
                ? 0
                : Long.parseLong(matcher.group(1))
                        * switch (matcher.group(2)) {
                            case "d" -> 86_400;
                            case "h" -> 3600;
                            case "m" -> 60;
                            default -> 1;
                        };
        if (seconds == 0 || seconds >= HConstants.FOREVER) {
            throw SketchedEntry.invalid("ttl must be a time such as '90s', '30m', '12h' or '7d', and under 68 years");
        }
        return (int) seconds;
    }

    private int versions() {
        Integer versions = Ints.tryParse(String.valueOf(options.getOrDefault("versions", "1")));
        if (versions == null || versions < 1 || versions > MAX_VERSIONS) {
            throw SketchedEntry.invalid("versions must be from 1 to " + MAX_VERSIONS);
        }
        return versions;
    }

    /** Where the regions after the first begin: as stated, or evenly among the values of a salt or a short hash. */
    List<byte[]> splitKeys() {
        Object stated = options.get("split-at");
        if (stated == null) {
            KeyPrefix prefix = mapping.salt() == null ? mapping.hash() : mapping.salt();
            List<byte[]> prefixes = prefix == null ? List.of() : Objects.requireNonNullElse(prefix.all(), List.of());
            int regions = Math.min(prefixes.size(), MAX_REGIONS_OF_A_PREFIX);
            return IntStream.range(1, regions)
                    .mapToObj(index -> prefixes.get(index * prefixes.size() / regions))
                    .toList();
        }
        List<?> keys = stated instanceof List<?> list ? list : List.of(stated);
        if (keys.size() >= MAX_REGIONS
                || !keys.stream().allMatch(key -> key instanceof String text && text.matches("[ -~]{1,1000}"))) {
            throw SketchedEntry.invalid(
                    "split-at must list up to " + (MAX_REGIONS - 1) + " row keys, as the HBase shell prints them");
        }
        return keys.stream()
                .map(key -> new Binary(Bytes.toBytesBinary((String) key)))
                .distinct()
                .sorted()
                .map(Binary::bytes)
                .toList();
    }
}
