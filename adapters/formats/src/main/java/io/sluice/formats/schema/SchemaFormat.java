package io.sluice.formats.schema;

import static io.sluice.formats.json.DebeziumJsonFormat.OPERATION;

import com.google.common.primitives.Bytes;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoder;
import io.sluice.formats.Destination;
import io.sluice.formats.Encoder;
import io.sluice.formats.Fault;
import io.sluice.formats.Format;
import io.sluice.formats.Refusals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records that were each written with a schema. The columns are those of all the schemas that have been seen. */
public final class SchemaFormat implements Format {
    static final int MAX_SCHEMAS = 1000;

    /** Only a framing that is JSON looks at what stands for the fields. */
    private static final byte[] NO_FIELDS = {'{', '}'};

    private final Framing framing;
    private final List<Column> declared;
    private final boolean asChanges;
    private final List<WriterSchema> versions;
    private final Map<WriterSchema, byte[]> headers;
    private final List<Column> columns;
    private final @Nullable String typeColumn;

    /**
     * @param declared the columns, or none to take them from the schemas
     * @param asChanges whether the records are Debezium's change events
     */
    public SchemaFormat(Framing framing, List<Column> declared, boolean asChanges) {
        this(framing, declared, asChanges, framing.known(), Map.of());
    }

    private SchemaFormat(
            Framing framing,
            List<Column> declared,
            boolean asChanges,
            Collection<WriterSchema> schemas,
            Map<WriterSchema, byte[]> headers) {
        if (schemas.size() > MAX_SCHEMAS) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED, "The records of one table have more than " + MAX_SCHEMAS + " schemas");
        }
        this.framing = framing;
        this.headers = headers;
        this.declared = List.copyOf(declared);
        this.asChanges = asChanges;
        this.versions = schemas.stream()
                .sorted(Comparator.comparingInt(WriterSchema::id))
                .toList();
        List<Column> all = new ArrayList<>(
                declared.isEmpty()
                        ? Widening.merge(versions.stream().flatMap(schema -> view(schema).columns(versions).stream()))
                        : declared);
        typeColumn = hasSeveralTypes() ? freeName(all) : null;
        if (typeColumn != null) {
            all.add(new Column(typeColumn, DataType.VARCHAR, Column.Role.METADATA, "The name of the record's type"));
        }
        if (asChanges) {
            all.add(OPERATION);
        }
        this.columns = List.copyOf(all);
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    public Framing framing() {
        return framing;
    }

    /** A record with no fields for each schema that was learned, from which another format can learn the same. */
    public List<byte[]> headers() {
        return versions.stream()
                .flatMap(schema -> Stream.ofNullable(headers.get(schema)))
                .toList();
    }

    /** Whether records are one value each, such as a string, which is the only column. */
    public boolean isSingleValue() {
        return declared.isEmpty()
                && columns.size() == 1
                && versions.stream().allMatch(schema -> schema.typeName().isEmpty());
    }

    @Override
    public SchemaFormat learn(List<byte[]> records) {
        Set<WriterSchema> found = new LinkedHashSet<>(versions);
        Map<WriterSchema, byte[]> learned = new HashMap<>(headers);
        Framing selector = framing.forOneThread();
        Input input = new Input();
        for (byte[] record : records) {
            try {
                WriterSchema schema = selector.select(input.reset(record, 0, record.length));
                if (found.addAll(schema.alternatives())) {
                    learned.put(
                            schema,
                            Bytes.concat(
                                    Arrays.copyOf(record, input.position),
                                    NO_FIELDS,
                                    Arrays.copyOfRange(record, input.end, record.length)));
                }
            } catch (BadData unreadable) {
                // A query that reaches the record reports it.
            }
        }
        return found.size() == versions.size() ? this : new SchemaFormat(framing, declared, asChanges, found, learned);
    }

    @Override
    public Decoder decoder(List<Column> wanted) {
        return new Dispatcher(wanted, false);
    }

    @Override
    public Decoder wholeDecoder() {
        return new Dispatcher(columns, true);
    }

    @Override
    public SchemaFormat forWriting(Destination destination) {
        return asChanges
                ? this
                : new SchemaFormat(framing.forWriting(destination.subject()), declared, false, versions, headers);
    }

    @Override
    public Encoder encoder(List<Column> given) {
        if (asChanges) {
            throw Refusals.ofChangeEvents();
        }
        return new SchemaEncoder(given, typeColumn, framing.targets(versions), versions, !declared.isEmpty());
    }

    private WriterSchema view(WriterSchema schema) {
        return asChanges ? schema.changes() : schema;
    }

    private boolean hasSeveralTypes() {
        return versions.stream()
                        .map(WriterSchema::typeName)
                        .filter(name -> !name.isEmpty())
                        .distinct()
                        .count()
                > 1;
    }

    private static String freeName(List<Column> taken) {
        return Stream.iterate("_type", name -> "_" + name)
                .filter(name -> taken.stream().noneMatch(column -> column.name().equals(name)))
                .findFirst()
                .orElseThrow();
    }

    private List<Column> columnsWith(WriterSchema schema) {
        if (versions.contains(schema)) {
            return columns;
        }
        Set<WriterSchema> more = new LinkedHashSet<>(versions);
        more.addAll(schema.alternatives());
        return new SchemaFormat(framing, declared, asChanges, more, headers).columns;
    }

    /** @param outgrown the wanted columns that ask for a whole ROW to which the schema adds a field */
    private record Plan(
            WriterSchema schema, Binary typeName, Decoder decoder, boolean isNews, List<Integer> outgrown) {}

    /** Compiles a plan for each schema that it meets. */
    private final class Dispatcher implements Decoder {
        private final Framing selector = framing.forOneThread();
        private final Input input = new Input();
        private final IdentityHashMap<WriterSchema, Plan> plans = new IdentityHashMap<>();
        private final ExtraColumn wanted;
        private final List<Column> asked;
        private final boolean whole;
        private @Nullable Plan last;
        private boolean hasNews;

        Dispatcher(List<Column> columns, boolean whole) {
            this.asked = columns;
            this.whole = whole;
            wanted = new ExtraColumn(columns, column -> column.name().equals(typeColumn));
        }

        @Override
        public @Nullable Fault decode(byte[] data, int start, int end, VectorBuilder[] builders) {
            hasNews = false;
            if (start == end && !framing.readsEmptyRecords()) {
                Misfits.appendNulls(builders);
                return null;
            }
            WriterSchema schema;
            try {
                schema = selector.select(input.reset(data, start, end));
            } catch (BadData bad) {
                return Fault.ofRecord(builders, Misfits.nextRow(builders), bad.reason());
            }
            Plan plan = last;
            if (plan == null || plan.schema != schema) {
                plan = planFor(schema);
                last = plan;
            }
            hasNews = plan.isNews;
            Fault fault =
                    wanted.decode(plan.typeName.bytes(), plan.decoder, input.data, input.position, input.end, builders);
            if (hasNews) {
                for (int column : plan.outgrown) {
                    fault = Misfits.add(
                            fault,
                            builders,
                            column,
                            builders[column].size() - 1,
                            asked.get(column).name(),
                            "the record's schema has a member that the ROW type lacks");
                }
            }
            return fault;
        }

        @Override
        public boolean hasNews() {
            return hasNews;
        }

        private Plan planFor(WriterSchema schema) {
            if (plans.size() > MAX_SCHEMAS) {
                plans.clear();
            }
            return plans.computeIfAbsent(schema, this::compile);
        }

        private Plan compile(WriterSchema schema) {
            List<Column> wider = columnsWith(schema);
            boolean isNews = !wider.equals(columns);
            return new Plan(
                    schema,
                    Binary.ofText(schema.typeName()),
                    view(schema).decoder(wanted.fields, versions, !declared.isEmpty()),
                    isNews,
                    isNews && declared.isEmpty() ? outgrownBy(wider) : List.of());
        }

        private List<Integer> outgrownBy(List<Column> wider) {
            DataType known = DataType.row(Typing.fieldsOf(columns));
            DataType grown = DataType.row(Typing.fieldsOf(wider));
            boolean all = whole && Widening.outgrows(known, known, grown);
            return IntStream.range(0, asked.size())
                    .filter(column -> all
                            || Widening.outgrowsField(
                                    asked.get(column).name(), asked.get(column).type(), known, grown))
                    .boxed()
                    .toList();
        }
    }
}
