package twsrun.job;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A main in Scala or Java. Its classes are loaded anew for each run, so that no static field outlives one. */
final class JvmJob extends Job {
    private final JsonNode request;
    private final URLClassLoader loader;

    /** Stands in for the end of the JVM. */
    static final class Exit extends Error {
        private static final long serialVersionUID = 1;
    }

    JvmJob(JsonNode request) throws MalformedURLException {
        this.request = request;
        List<URL> urls = new ArrayList<>();
        for (String entry : Connection.texts(request.get("classpath"))) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        loader = new URLClassLoader(urls.toArray(URL[]::new), Thread.currentThread().getContextClassLoader());
    }

    @Override
    void start() {
        Method main = findMain(request.get("mainClass").asText());
        String[] args = Connection.texts(request.get("args")).toArray(String[]::new);
        mainThread = new Thread(() -> run(main, args), "main");
        mainThread.setContextClassLoader(loader);
        mainThread.start();
    }

    private Method findMain(String name) {
        try {
            Method main = Class.forName(name, false, loader).getMethod("main", String[].class);
            if (!Modifier.isStatic(main.getModifiers())) {
                throw new NoSuchMethodException();
            }
            main.setAccessible(true);
            return main;
        } catch (ClassNotFoundException e) {
            throw new Refusal("there is no class " + name + "; compile it, and give its name with its package. "
                + "If it is not where Maven, sbt or Gradle puts classes, name its folder or jar under "
                + "jvm.classpath in twsrun.yaml");
        } catch (NoSuchMethodException e) {
            throw new Refusal("class " + name + " has no static method main");
        }
    }

    private void run(Method main, String[] args) {
        try {
            Reflect.invoke(main, null, (Object) args);
            end(null);
        } catch (Throwable e) {
            end(Failures.describe(e));
        }
    }

    /** Takes the place of System.exit. */
    void exit(int status) {
        String error = "the job exits with status " + status;
        end(status == 0 ? null : Failures.describe(new Exception()).put("error", error));
        throw new Exit();
    }

    @Override
    void abandon() {
        if (mainThread != null) {
            Waits.abandon(mainThread);
        }
    }

    boolean isUsers(StackTraceElement frame) {
        return loader.findResource(frame.getClassName().replace('.', '/') + ".class") != null;
    }

    @Override
    String where() {
        StackTraceElement[] stack = mainThread == null ? new StackTraceElement[0] : mainThread.getStackTrace();
        return Arrays.stream(stack).filter(this::isUsers).findFirst()
            .map(frame -> frame.getFileName() + ":" + frame.getLineNumber()).orElse("");
    }

    @Override
    boolean isBlocked() {
        StackTraceElement[] stack = mainThread.getStackTrace();
        return stack.length > 0 && stack[0].getMethodName().startsWith("sleep") && !Waits.isInSpark(stack);
    }
}
