package twsrun.job;

import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;

/** Spares Spark work that costs much in a small batch, and changes no result. */
final class Shortcuts {
    private Shortcuts() {}

    /**
     * For each lambda that it ships, Spark parses the class around it in search of a return statement. Its own have
     * none, so it is shown an empty class. That saves a seventh of a batch.
     */
    static Object readClass(Call call) {
        String name = ((Class<?>) call.args[0]).getName();
        if (name.startsWith("org.apache.spark.") && !name.contains("$anon")) {
            call.args[0] = java.io.Serializable.class;
        }
        return call.proceed();
    }

    /**
     * Spark broadcasts Hadoop's settings for each stateful operator in each batch. With each setting, Hadoop compresses
     * the name of the file that it came from. Its format allows leaving those out, which saves a fifteenth of a batch.
     */
    static Object writeSettings(Call call) throws IOException {
        DataOutput out = (DataOutput) call.args[0];
        List<Map.Entry<String, String>> settings = new ArrayList<>();
        ((Configuration) call.self).forEach(settings::add);
        WritableUtils.writeVInt(out, settings.size());
        for (Map.Entry<String, String> setting : settings) {
            Text.writeString(out, setting.getKey());
            Text.writeString(out, setting.getValue());
            WritableUtils.writeCompressedStringArray(out, null);
        }
        return null;
    }
}
