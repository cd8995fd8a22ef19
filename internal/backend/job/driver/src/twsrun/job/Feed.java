package twsrun.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The streaming source that stands in for a job's. Its offset says how often each of its inputs has been fed. */
public final class Feed implements TableProvider {
    static Dataset<Row> of(SparkSession spark, JsonNode inputs, StructType schema) {
        return spark.readStream().format(Feed.class.getName()).option("inputs", inputs.toString())
            .schema(schema).load();
    }

    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        throw new IllegalStateException("a feed is always given its schema");
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
        return new Source(Connection.texts(Connection.parse(options.get("inputs"))), schema);
    }

    private record Source(List<String> inputs, StructType schema) implements SupportsRead, Scan {
        @Override
        public String name() {
            return String.join(",", inputs);
        }

        @Override
        @SuppressWarnings("deprecation") // Spark 3.5 needs it
        public StructType schema() {
            return schema;
        }

        @Override
        public Set<TableCapability> capabilities() {
            return Set.of(TableCapability.MICRO_BATCH_READ);
        }

        @Override
        public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
            return () -> this;
        }

        @Override
        public StructType readSchema() {
            return schema;
        }

        /** Otherwise Spark has each batch's rows parsed once more, only to ask this of them. */
        @Override
        public ColumnarSupportMode columnarSupportMode() {
            return ColumnarSupportMode.UNSUPPORTED;
        }

        @Override
        public MicroBatchStream toMicroBatchStream(String checkpoint) {
            return new Stream(inputs, schema);
        }
    }

    private static final class Counts extends Offset {
        private final JsonNode byInput;

        Counts(JsonNode byInput) {
            this.byInput = byInput;
        }

        @Override
        public String json() {
            return byInput.toString();
        }
    }

    /** One query's reading of a feed. */
    static final class Stream implements MicroBatchStream {
        private final Scenario scenario = Scenario.current;
        private final List<String> inputs;
        private final StructType schema;
        private volatile JsonNode offered = Connection.JSON.createObjectNode();

        Stream(List<String> inputs, StructType schema) {
            this.inputs = inputs;
            this.schema = schema;
        }

        private ObjectNode counts() {
            ObjectNode counts = Connection.JSON.createObjectNode();
            for (String input : inputs) {
                if (!scenario.fedTo(input).isEmpty()) {
                    counts.put(input, scenario.fedTo(input).size());
                }
            }
            return counts;
        }

        boolean hasUnread() {
            return !counts().equals(offered);
        }

        /** Until it has been fed it has no offset, and so Spark runs no batch. */
        @Override
        public Offset latestOffset() {
            offered = counts();
            return offered.isEmpty() ? null : new Counts(offered);
        }

        @Override
        public Offset initialOffset() {
            return new Counts(Connection.JSON.createObjectNode());
        }

        @Override
        public Offset deserializeOffset(String json) {
            return new Counts(Connection.parse(json));
        }

        @Override
        public InputPartition[] planInputPartitions(Offset start, Offset end) {
            List<String> lines = new ArrayList<>();
            for (String input : inputs) {
                int from = ((Counts) start).byInput.path(input).asInt();
                int to = ((Counts) end).byInput.path(input).asInt();
                scenario.fedTo(input).subList(from, Math.max(from, to)).forEach(lines::addAll);
            }
            if (lines.isEmpty()) {
                return new InputPartition[0];
            }
            Dataset<Row> rows = Rows.parse(SparkSession.active(), lines, schema);
            return new InputPartition[] {new Part(rows.queryExecution().executedPlan().executeCollect())};
        }

        @Override
        public PartitionReaderFactory createReaderFactory() {
            return part -> new Reader(((Part) part).rows());
        }

        @Override
        public void commit(Offset end) {}

        @Override
        public void stop() {}

        @Override
        public String toString() {
            return "twsrun" + inputs;
        }
    }

    private record Part(InternalRow[] rows) implements InputPartition {}

    private static final class Reader implements PartitionReader<InternalRow> {
        private final InternalRow[] rows;
        private int position = -1;

        Reader(InternalRow[] rows) {
            this.rows = rows;
        }

        @Override
        public boolean next() {
            return ++position < rows.length;
        }

        @Override
        public InternalRow get() {
            return rows[position];
        }

        @Override
        public void close() {}
    }
}
