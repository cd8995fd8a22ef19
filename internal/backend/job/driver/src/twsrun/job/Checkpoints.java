package twsrun.job;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;

/** Gives each query a checkpoint, and gives it the same one after a restart. It warns where production would not. */
final class Checkpoints {
    private List<Checkpoint> all = new ArrayList<>();

    private static final class Checkpoint {
        String folder;
        String sink;
        String location; // that the job has given it, or null
        transient Job user;
    }

    /** Knows a query by its checkpointLocation, and failing that by its sink. */
    synchronized Path of(StreamSinks.Sink sink, Job job, SparkSession spark) throws IOException {
        String location = locationOf(sink, spark);
        Checkpoint found = find(location, sink.place().key(), job);
        if (found == null) {
            found = new Checkpoint();
            found.folder = folderFor(location);
            all.add(found);
        } else {
            checkResumed(found, location, sink.place());
        }
        found.sink = sink.place().key();
        found.location = location;
        found.user = job;
        if (location != null) {
            Files.createDirectories(Scratch.locate(location)); // by which it is seen whether the job deletes it
        }
        return Path.of(found.folder);
    }

    /** Returns the copy of a real checkpoint that a new query is to resume, or else an empty folder. */
    private String folderFor(String location) {
        String path = "/" + Objects.requireNonNullElse(location, "").replaceFirst("/+$", "");
        for (JsonNode seed : Scenario.current.seeds) {
            String name = seed.get("name").asText();
            if (name.isEmpty() && !all.isEmpty()) {
                throw new Refusal("the job has several queries, and the seed is one checkpoint;"
                    + " put it into a new folder,"
                    + " give it the last name in its query's checkpointLocation, and seed the new folder");
            }
            String folder = seed.get("folder").asText();
            boolean isFree = all.stream().noneMatch(known -> known.folder.equals(folder));
            if (isFree && (name.isEmpty() || path.endsWith("/" + name))) {
                if (location == null) {
                    Scenario.current.warn("the query has no checkpointLocation; twsrun gives it the seed's checkpoint,"
                        + " but production would start it with no state");
                }
                return folder;
            }
        }
        return Scenario.current.folder.resolve("checkpoints/" + all.size()).toString();
    }

    private static String locationOf(StreamSinks.Sink sink, SparkSession spark) {
        String base = spark.conf().get("spark.sql.streaming.checkpointLocation", null);
        String name = sink.options().get("queryName");
        String byName = base == null || name == null ? null : base + "/" + name;
        return sink.options().getOrDefault("checkpointLocation", byName);
    }

    private Checkpoint find(String location, String sink, Job job) {
        return all.stream().filter(known -> location != null && location.equals(known.location)).findFirst()
            .or(() -> all.stream().filter(known -> known.sink.equals(sink) && known.user != job).findFirst())
            .orElse(null);
    }

    private static void checkResumed(Checkpoint known, String location, Place sink) {
        String query = "the query that writes to " + (sink.name().isEmpty() ? sink.format() : sink.name());
        String afresh = "with no state, and with batch ids from 0";
        if (!Objects.equals(known.location, location) || location == null) {
            String cause = location == null ? " has no checkpointLocation" : " has a new checkpointLocation";
            Scenario.current.warn(query + cause + "; twsrun resumes it, but production would start it " + afresh);
        } else if (!Files.exists(Scratch.locate(location))) {
            Scratch.delete(Path.of(known.folder));
            Scenario.current.warn("the job has deleted the checkpoint of " + query + ", which starts " + afresh);
        }
    }
}
