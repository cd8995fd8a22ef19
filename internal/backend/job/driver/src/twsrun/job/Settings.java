package twsrun.job;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SQLConf$;
import scala.Tuple2;

/** Decides which settings are the job's. Those that say where it runs and what it connects to are twsrun's. */
public final class Settings {
    private static final String STREAMING = "org.apache.spark.sql.execution.streaming.";
    private static final String ROCKSDB = STREAMING + "state.RocksDBStateStoreProvider";
    private static final String EXTENSIONS = "spark.sql.extensions";
    private static final String PARTITIONS = "spark.sql.shuffle.partitions";
    private static final String CATALOGS = "spark.sql.catalog.";
    private static final String SESSION_CATALOG = CATALOGS + "spark_catalog";

    /** These are about a cluster, or name servers and files that a test does not have. */
    private static final Pattern DROPPED = Pattern.compile("spark\\.(jars|files|archives|submit|driver|executor|task"
        + "|dynamicAllocation|shuffle\\.service|eventLog|metrics|ui|extraListeners|plugins|pyspark|repl)(\\..*)?");

    private static final TimeZone ZONE = TimeZone.getDefault();
    private static final Locale LOCALE = Locale.getDefault();

    private static Properties ofTheJvm;
    private static Properties atStart;

    private Settings() {}

    /** Sets what a job may change. As with spark-submit, the settings of twsrun.yaml are system properties. */
    static void prepare() {
        if (ofTheJvm != null) {
            return;
        }
        Class<?> fileManager = Reflect.firstClass(List.of(
            STREAMING + "checkpointing.FileSystemBasedCheckpointFileManager",
            STREAMING + "FileSystemBasedCheckpointFileManager"));
        Map<String, String> defaults = Map.of(
            "spark.sql.legacy.createHiveTableByDefault", "false",
            // Each read sees the files as they are now, which is what Delta and a metastore's other clients give.
            "spark.sql.hive.manageFilesourcePartitions", "false",
            "spark.sql.filesourceTableRelationCacheSize", "0",
            // The rest only save time on small batches, and change no result.
            "spark.sql.codegen.wholeStage", "false",
            "spark.sql.artifact.isolation.enabled", "false",
            "spark.broadcast.compress", "false",
            "spark.databricks.delta.snapshotPartitions", "1",
            "spark.sql.streaming.checkpoint.fileChecksum.enabled", "false",
            "spark.sql.streaming.checkpointFileManagerClass", fileManager.getName());
        defaults.forEach(System.getProperties()::putIfAbsent);
        ofTheJvm = (Properties) System.getProperties().clone();
    }

    /** Takes the settings of twsrun.yaml that need no JVM of their own. */
    static void use(Map<String, String> settings) {
        atStart = (Properties) ofTheJvm.clone();
        atStart.putAll(settings);
        TimeZone.setDefault(ZONE);
        Locale.setDefault(LOCALE);
        System.setProperties((Properties) atStart.clone());
    }

    /** Returns every setting of Spark SQL that the job's session has a value for, with defaults and internal ones. */
    static Map<String, String> inEffect() {
        Map<String, String> all = new LinkedHashMap<>();
        if (Reflect.orNull(Reflect.call(SparkSession.class, "getDefaultSession")) instanceof SparkSession spark) {
            SQLConf conf = spark.sessionState().conf();
            for (Object known : (Iterable<?>) Reflect.call(SQLConf$.MODULE$, "getConfigEntries")) {
                ConfigEntry<?> entry = (ConfigEntry<?>) known;
                String value = conf.getConfString(entry.key(), null);
                Object otherwise = conf.getConf(entry);
                boolean hasValue = otherwise != null && !(otherwise instanceof scala.Option);
                if (value != null || hasValue) {
                    all.put(entry.key(), value == null ? spelt(entry, otherwise) : value);
                }
            }
        }
        return all;
    }

    private static String spelt(ConfigEntry<?> entry, Object value) {
        return (String) Reflect.call(entry.stringConverter(), "apply", value);
    }

    private static Map<String, String> forced() {
        Scenario scenario = Scenario.current;
        Map<String, String> forced = new LinkedHashMap<>();
        forced.put("spark.master", "local[1]");
        forced.put("spark.driver.host", "127.0.0.1");
        forced.put("spark.driver.bindAddress", "127.0.0.1");
        forced.put("spark.ui.enabled", "false");
        forced.put("spark.local.dir", Scratch.base.toString());
        forced.put("spark.sql.catalogImplementation", "in-memory");
        forced.put("spark.sql.warehouse.dir", scenario.folder.resolve("warehouse").toUri().toString());
        forced.put(PARTITIONS, Integer.toString(scenario.partitions));
        if (Formats.hasDelta()) {
            forced.put(SESSION_CATALOG, "org.apache.spark.sql.delta.catalog.DeltaCatalog");
        }
        return forced;
    }

    /** The patched constructor of SparkContext calls this. */
    public static void ofContext(SparkConf conf) {
        if (Scenario.current.job != null) {
            Waits.caller();
        }
        conf.setIfMissing(EXTENSIONS, "");
        for (Tuple2<String, String> setting : conf.getAll()) {
            conf.remove(setting._1());
            instead(setting._1(), setting._2()).forEach(conf::set);
        }
        forced().forEach(conf::set);
    }

    static Object ofSession(Call call) {
        if (Scenario.current == null || call.args[1] == null || PARTITIONS.equals(call.args[0]) && isResuming()) {
            return call.proceed();
        }
        instead((String) call.args[0], (String) call.args[1]).forEach((key, value) -> {
            call.args[0] = key;
            call.args[1] = value;
            call.proceed();
        });
        return null;
    }

    /** Reports whether Spark is taking a query's settings from its checkpoint, whose state is in so many partitions. */
    private static boolean isResuming() {
        return StackWalker.getInstance()
            .walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith(".OffsetSeqMetadata$")));
    }

    /** Returns the settings that take the place of one of the job's. */
    private static Map<String, String> instead(String key, String value) {
        String forced = forced().get(key);
        if (forced != null) {
            return Map.of(key, forced);
        } else if (DROPPED.matcher(key).matches()) {
            return Map.of();
        } else if (key.equals(EXTENSIONS)) {
            return extensions(value);
        } else if (key.startsWith(CATALOGS)) {
            return catalog(key, value);
        }
        boolean isDatabricksStore = value.startsWith("com.databricks.") && value.endsWith("RocksDBStateStoreProvider");
        return Map.of(key, isDatabricksStore ? ROCKSDB : value);
    }

    /** Delta's extension is on if Delta is there, and that of a missing Delta or Iceberg is off. */
    private static Map<String, String> extensions(String given) {
        List<String> names = Pattern.compile("\\s*,\\s*")
            .splitAsStream(given + ",io.delta.sql.DeltaSparkSessionExtension")
            .filter(name -> !name.isEmpty())
            .filter(name -> !name.matches(".*(delta|iceberg|hudi).*") || Reflect.firstClass(List.of(name)) != null)
            .distinct().toList();
        return names.isEmpty() ? Map.of() : Map.of(EXTENSIONS, String.join(",", names));
    }

    /** A catalog of Iceberg's becomes one in a scratch folder. Any other is left to {@link Tables}. */
    private static Map<String, String> catalog(String key, String value) {
        String name = key.substring(CATALOGS.length());
        if (name.contains(".") || !value.equals("org.apache.iceberg.spark.SparkCatalog") || !Formats.hasIceberg()) {
            return Map.of();
        }
        return Map.of(key, value, key + ".type", "hadoop", key + ".cache-enabled", "false",
            key + ".warehouse", Scenario.current.tables.addIcebergCatalog(name));
    }

    /** Leaves nothing of a run's Spark to the next. */
    static void stopSpark() {
        Object context = Reflect.orNull(SparkContext$.MODULE$.getActive());
        if (context != null) {
            Reflect.call(Reflect.classNamed(STREAMING + "state.StateStore"), "stop");
            Broker.closeClients();
            ((SparkContext) context).stop();
        }
        if (Formats.hasDelta()) {
            Reflect.call(Reflect.firstClass(List.of(Formats.DELTA_LOG)), "clearCache");
        }
        System.setProperties((Properties) atStart.clone());
    }
}
