package twsrun;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.apache.commons.lang3.ThreadUtils;
import org.apache.spark.TaskContext$;

/** Runs users' Scala and Java code for twsrun, in a JVM of its own or in a test's. Package guest has the protocol. */
final class Guest {
    private static final int PROTOCOL = 3;

    /** By name, the state variables that the code has declared. */
    final Map<String, Handle.Variable> declared = new HashMap<>();

    /** What the last call that failed has thrown. */
    Throwable thrown;

    private final Connection connection;
    private final Codes codes;
    private final Map<JsonNode, Configured> configured = new Recent<>();
    private final Map<Long, Instance> instances = new HashMap<>();
    private Failures failures = new Failures(Path.of("").toAbsolutePath(), "");
    private Fields watched;

    Guest(Connection connection, Codes codes) {
        this.connection = connection;
        this.codes = codes;
    }

    /** Answers twsrun's calls until twsrun is done, or gone. */
    public static void main(String[] args) {
        Connection connection = new Connection(System.in, new FileOutputStream(FileDescriptor.out));
        System.setIn(InputStream.nullInputStream());
        System.setOut(System.err); // so that nothing printed can get among the messages
        URLConnection.setDefaultUseCaches("jar", false); // the user's jar may be built again
        ProcessHandle.current().parent().ifPresent(parent -> parent.onExit().thenRun(Exit::soon));
        try {
            serve(connection);
        } catch (UncheckedIOException e) {
            // twsrun is done
        }
        Exit.soon();
    }

    /** Each greeting begins a run, with nothing of the last. A thread that the last has left ends the process. */
    private static void serve(Connection connection) {
        Codes codes = NamedCodes.inOwnProcess();
        Guest guest = null;
        TimeZone zone = TimeZone.getDefault();
        Locale locale = Locale.getDefault();
        while (true) {
            JsonNode message = connection.receive();
            if (message.path("op").asText().equals("hello")) {
                if (hasStrays()) {
                    return;
                }
                TimeZone.setDefault(zone);
                Locale.setDefault(locale);
                guest = new Guest(connection, codes);
            }
            guest.answer(message);
        }
    }

    void answer(JsonNode message) {
        ObjectNode reply = Connection.message("done");
        try {
            handle(message, reply);
        } catch (Throwable e) { // a stack overflow or a missing class fails only its scenario
            thrown = e;
            failures.describe(e, reply);
        }
        connection.send(reply);
    }

    private void handle(JsonNode message, ObjectNode reply) throws Exception {
        long id = message.path("id").asLong();
        switch (message.path("op").asText()) {
            case "hello" -> greet(message, reply);
            case "forget" -> forget(message, reply);
            case "describe" -> describe(message, reply);
            case "keyOf" -> reply.set("key", ((CapturedCode) codes.named(message.get("name").asText())).keyOf(message));
            case "open" -> open(id, message);
            case "calls" -> instances.get(id).run(new Phase(message, reply));
            case "close" -> close(instances.remove(id), message.path("failed").asBoolean());
            case "watchFields" -> watched = new Fields(instances.get(id).code());
            case "changedFields" -> new Fields(instances.get(id).code())
                .differencesFrom(watched)
                .forEach(reply.putArray("fields")::add);
            default -> throw new UsageException("the unexpected message " + message.path("op"));
        }
    }

    private void greet(JsonNode hello, ObjectNode reply) throws Exception {
        failures = new Failures(Path.of(hello.path("root").asText()), hello.path("classpath").asText());
        reply.put("protocol", PROTOCOL);
        reply.put("spark", Internals.SPARK);
        warmUp();
        codes.begin(hello.path("users"));
    }

    /** Starts Spark's compiler, which is no time of the user's code. */
    static void warmUp() {
        Codec.of(new JavaShape(String.class).encoder()).encode("");
    }

    private void forget(JsonNode message, ObjectNode reply) throws Exception {
        if (codes.forget(message.path("overlay"))) {
            configured.clear();
        }
        reply.put("strays", hasStrays());
    }

    private static boolean hasStrays() {
        return ThreadUtils.getAllThreads().stream().anyMatch(Guest::isStartedByUser);
    }

    private static boolean isStartedByUser(Thread thread) {
        return thread != Thread.currentThread() && thread.getContextClassLoader() instanceof UsersClasses;
    }

    private void describe(JsonNode message, ObjectNode reply) throws Exception {
        TaskContext$.MODULE$.unset();
        if (message.path("construct").asBoolean()) {
            configure(message);
        }
        codes.named(message.path("processor").path("name").asText()).describe(reply);
    }

    /** From here on the user's code runs as in a task, until other code is set up. */
    private void open(long id, JsonNode message) throws Exception {
        Configured code = configure(message);
        TaskContext$.MODULE$.setTaskContext(TaskContext$.MODULE$.empty());
        instances.put(id, code.open(message.get("times"), new Handle(connection, declared)));
    }

    private Configured configure(JsonNode message) throws Exception {
        JsonNode spec = message.get("processor");
        if (!configured.containsKey(spec)) {
            TaskContext$.MODULE$.unset();
            configured.put(spec, new Configured(new Spec(spec, codes.named(spec.get("name").asText()))));
        }
        return configured.get(spec);
    }

    private static void close(Instance instance, boolean failed) {
        if (instance != null && !failed) {
            instance.close();
        }
    }
}
