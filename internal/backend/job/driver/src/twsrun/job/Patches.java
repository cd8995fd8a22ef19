package twsrun.job;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Every place at which twsrun steps into Spark, Hadoop and the JDK. PySpark calls the same methods as Scala does. */
final class Patches {
    private static final String SQL = "org.apache.spark.sql.";
    private static final String ANY = ".*";
    private static final String TEXT = "Ljava/lang/String;";
    private static final String TEXT_OR_NOTHING = "(" + TEXT + ")?";

    private static final List<String> STREAM_READER = api("streaming.", "DataStreamReader");
    private static final List<String> STREAM_WRITER = api("streaming.", "DataStreamWriter");
    private static final List<String> MANAGER = api("streaming.", "StreamingQueryManager");
    private static final List<String> READER = api("", "DataFrameReader");
    private static final List<String> WRITER = api("", "DataFrameWriter");
    private static final List<String> CATALOG = List.of(SQL + "catalyst.catalog.SessionCatalog");
    private static final List<String> DATABASES = List.of(SQL + "catalyst.catalog.InMemoryCatalog");
    private static final List<String> CONTEXT = List.of("org.apache.spark.SparkContext");
    private static final String NAMES = SQL + "connector.catalog.LookupCatalog$";

    static final List<Patch> OF_THE_JDK = List.of(
        guard("sun.nio.ch.Net", "connect", "Ljava/net/ProtocolFamily;.*InetAddress;I", "connect"),
        guard("java.net.InetAddress", "getAllByName", TEXT, "lookUp"),
        guard("java.lang.Runtime", "exit", "I", "exit"));

    private static final List<Patch> OF_SPARK = List.of(
        around(STREAM_READER, "load", TEXT_OR_NOTHING, "Sources.stream"),
        around(STREAM_READER, "table", TEXT, "Sources.streamOfTable"),
        around(READER, "load", "Lscala/collection/[a-z/]*Seq;", "Sources.batch"),
        around(READER, "jdbc", ".*\\[" + TEXT + ".*", "Sources.jdbcInParts"),
        around(STREAM_WRITER, "start", TEXT_OR_NOTHING, "StreamSinks.start"),
        around(STREAM_WRITER, "toTable", TEXT, "StreamSinks.toTable"),
        around(WRITER, "save", TEXT_OR_NOTHING, "BatchSinks.save"),
        around(WRITER, "saveAsTable", TEXT, "BatchSinks.toTable"),
        around(WRITER, "insertInto", TEXT, "BatchSinks.toTable"),
        around(List.of(SQL + "execution.SQLExecution$"), "withNewExecutionId", ANY, "Plans.execute"),
        around(MANAGER, "startQuery", ANY, "Query.start"),
        around(streaming("MicroBatchExecution"), "runActivatedStream", ANY, "Query.holdFirstTrigger"),
        around(streaming("StreamExecution"), "awaitTermination", "J?", "Waits.forQuery"),
        around(streaming("StreamExecution"), "processAllAvailable", "", "Waits.forQuery"),
        around(MANAGER, "awaitAnyTermination", "J?", "Waits.forAnyQuery"),
        around(CATALOG, "tableExists", ANY, "Tables.lookUp"),
        around(CATALOG, "getTableRawMetadata", ANY, "Tables.lookUp"),
        around(DATABASES, "databaseExists", TEXT, "Tables.databaseExists"),
        around(DATABASES, "catalog", "", "Tables.databases"),
        around(List.of(NAMES + "CatalogAndIdentifier$"), "unapply", ANY, "Tables.resolveTable"),
        around(List.of(NAMES + "AsTableIdentifier$"), "unapply", ANY, "Tables.resolveTable"),
        around(List.of(NAMES + "CatalogAndNamespace$"), "unapply", ANY, "Tables.resolveDatabase"),
        around(List.of(SQL + "execution.datasources.DataSource$"), "lookupDataSource", ANY, "Formats.lookUp"),
        around(List.of(SQL + "internal.SQLConf"), "setConfString", ANY, "Settings.ofSession"),
        new Patch(CONTEXT, "<init>", "Lorg/apache/spark/SparkConf;", null,
            Patch.prelude("twsrun.job.Settings.ofContext($1);")),
        new Patch(List.of(SQL + "catalyst.optimizer.ComputeCurrentTime$"), "apply", ANY, null,
            Patch.now("twsrun.job.Main.now()")),
        around(List.of("org.apache.spark.util.ClosureCleaner$"), "getClassReader", ANY, "Shortcuts.readClass"),
        around(List.of("org.apache.hadoop.conf.Configuration"), "write", ANY, "Shortcuts.writeSettings"),
        around(CONTEXT, "addFile", TEXT + "Z", "Scratch.unconfined"),
        around(List.of("org.apache.hadoop.fs.FileSystem"), "getFileSystemClass", ANY, "ScratchFileSystem.classFor"),
        around(List.of("org.apache.hadoop.fs.AbstractFileSystem"), "createFileSystem", ANY,
            "ScratchFileSystem.context"));

    static final List<Patch> ALL = new ArrayList<>();

    /** By the JVM's spelling of a class. */
    static final Map<String, List<Patch>> BY_OWNER = new HashMap<>();

    static {
        ALL.addAll(OF_THE_JDK);
        ALL.addAll(OF_SPARK);
        for (Patch patch : ALL) {
            for (String owner : patch.owners()) {
                BY_OWNER.computeIfAbsent(owner.replace('.', '/'), path -> new ArrayList<>()).add(patch);
            }
        }
    }

    private Patches() {}

    /** Spark 4 has moved the code of its API to the package classic, and left abstract classes behind. */
    private static List<String> api(String inSpark3, String name) {
        boolean isSpark4 = ClassLoader.getSystemResource("org/apache/spark/sql/classic/Dataset.class") != null;
        return List.of(SQL + (isSpark4 ? "classic." : inSpark3) + name);
    }

    /** Spark 4.1 has moved these classes to the package runtime. */
    private static List<String> streaming(String name) {
        return List.of(SQL + "execution.streaming.runtime." + name, SQL + "execution.streaming." + name);
    }

    private static Patch around(List<String> owners, String method, String parameters, String advice) {
        return new Patch(owners, method, parameters, advice, null);
    }

    /** The JDK's classes cannot see twsrun's, and so they look for the guard by name. */
    private static Patch guard(String owner, String method, String parameters, String check) {
        String guard = "Class.forName(\"twsrun.job.Guard\", true, ClassLoader.getSystemClassLoader())";
        String checks = "((java.util.function.BiConsumer) " + guard + ".getField(\"CHECKS\").get(null))";
        Patch.Edit edit = Patch.prelude(checks + ".accept(\"" + check + "\", $args);");
        return new Patch(List.of(owner), method, parameters, null, edit);
    }
}
