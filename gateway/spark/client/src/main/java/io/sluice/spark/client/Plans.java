package io.sluice.spark.client;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.sluice.api.scan.Split;
import io.sluice.engine.SparkJob;
import io.sluice.engine.SparkScan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Base64;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.connect.proto.Catalog;
import org.apache.spark.connect.proto.Command;
import org.apache.spark.connect.proto.CreateDataFrameViewCommand;
import org.apache.spark.connect.proto.DropTempView;
import org.apache.spark.connect.proto.Plan;
import org.apache.spark.connect.proto.Read;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.SQL;

/** The requests of a job. */
final class Plans {
    private Plans() {}

    static Plan creating(SparkJob.View view) throws IOException {
        // A line for each split, so that the driver can hand them out without Sluice's classes.
        ByteArrayOutputStream splits = new ByteArrayOutputStream();
        try (OutputStream lines = new GZIPOutputStream(splits)) {
            for (Split split : view.splits()) {
                lines.write((text(split) + "\n").getBytes(US_ASCII));
            }
        }
        Read.DataSource.Builder source = Read.DataSource.newBuilder()
                .setFormat("sluice")
                .setSchema(view.columns())
                .putOptions(
                        SparkScan.VERSION_OPTION,
                        String.valueOf(Plans.class.getPackage().getImplementationVersion()))
                .putOptions(
                        SparkScan.LABEL_OPTION, view.name() + " " + view.scan().label())
                .putOptions(SparkScan.SCAN_OPTION, text(view.scan()))
                .putOptions(SparkScan.SPLITS_OPTION, Base64.getEncoder().encodeToString(splits.toByteArray()));
        return Plan.newBuilder()
                .setCommand(Command.newBuilder()
                        .setCreateDataframeView(CreateDataFrameViewCommand.newBuilder()
                                .setName(view.name())
                                .setReplace(true)
                                .setInput(Relation.newBuilder()
                                        .setRead(Read.newBuilder().setDataSource(source)))))
                .build();
    }

    static Plan running(SparkJob job) {
        return of(Relation.newBuilder().setSql(SQL.newBuilder().setQuery(job.sql())));
    }

    static Plan dropping(SparkJob.View view) {
        return of(Relation.newBuilder()
                .setCatalog(Catalog.newBuilder()
                        .setDropTempView(DropTempView.newBuilder().setViewName(view.name()))));
    }

    private static Plan of(Relation.Builder root) {
        return Plan.newBuilder().setRoot(root).build();
    }

    private static String text(Serializable value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(value);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }
}
