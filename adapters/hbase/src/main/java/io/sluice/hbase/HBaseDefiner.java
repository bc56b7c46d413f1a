package io.sluice.hbase;

import io.sluice.api.write.Definer;
import io.sluice.api.write.TableSketch;
import io.sluice.hbase.client.Cluster;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** Maps and makes tables for CREATE TABLE. */
record HBaseDefiner(
        Cluster cluster, Runnable checkWritable, Runnable onCreated, Consumer<Map<String, TableMapping>> onDefined)
        implements Definer<TableMapping> {
    @Override
    public Class<TableMapping> entryType() {
        return TableMapping.class;
    }

    @Override
    public String storedName(TableSketch sketch) {
        return SketchedEntry.tableName(sketch).getNameAsString();
    }

    @Override
    public boolean exists(String storedName) {
        return cluster.ask(admin -> admin.tableExists(TableName.valueOf(storedName)));
    }

    @Override
    public TableSketch complete(TableSketch sketch, boolean isNew) {
        if (isNew) {
            return new SketchedEntry(sketch, true).stated(item -> {});
        }
        TableName name = SketchedEntry.tableName(sketch);
        return new RecordedLayout(cluster.ask(admin -> admin.getDescriptor(name))).complete(sketch);
    }

    @Override
    public boolean removeIfEmpty(String storedName) {
        return cluster.removeIfEmpty(TableName.valueOf(storedName));
    }

    @Override
    public Map<String, Object> entryOf(TableSketch sketch, boolean isNew) {
        Map<String, Object> entry = new SketchedEntry(sketch, isNew).entry();
        new NewTable(sketch.options(), TableMapping.NONE).checkOptions();
        return entry;
    }

    @Override
    public void create(TableSketch sketch, TableMapping entry) {
        checkWritable.run();
        NewTable table = new NewTable(sketch.options(), entry);
        TableDescriptor descriptor = RecordedLayout.record(table.descriptor(SketchedEntry.tableName(sketch)), sketch);
        cluster.createTable(descriptor, table.splitKeys());
        onCreated.run();
    }

    @Override
    public void define(Map<String, TableMapping> tables) {
        onDefined.accept(tables);
    }
}
