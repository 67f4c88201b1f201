import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.tools.*;

/**
 * Compiles a Java bot in memory and runs it. Java's own launcher takes only one file before
 * version 22, and no byte order mark.
 *
 * <p>The arguments are the bot's file, "package" if it may use the files around it, and its own.
 */
public class JavaRunner extends ClassLoader {
    private final Map<String, ByteArrayOutputStream> classes = new LinkedHashMap<>();
    private final List<String> entryClasses = new ArrayList<>();

    public static void main(String[] arguments) throws Throwable {
        Path entry = Path.of(arguments[0]);
        JavaRunner runner = new JavaRunner();
        if (!runner.compile(entry, arguments[1].equals("package"))) System.exit(1);
        runner.run(entry, Arrays.copyOfRange(arguments, 2, arguments.length));
    }

    private boolean compile(Path entry, boolean isPackage) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager disk = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        // The compiler finds the files that the entry needs, so that a test or a draft does no harm.
        List<Path> roots = List.of(entry.getParent(), Path.of("").toAbsolutePath(), packageRoot(entry));
        disk.setLocationFromPaths(StandardLocation.SOURCE_PATH, isPackage ? roots : List.of());
        JavaFileObject source = new SimpleJavaFileObject(entry.toUri(), JavaFileObject.Kind.SOURCE) {
            public CharSequence getCharContent(boolean lenient) throws IOException { return read(entry); }
            public boolean isNameCompatible(String name, Kind kind) { return !name.equals("module-info"); }
        };
        JavaFileManager memory = new ForwardingJavaFileManager<>(disk) {
            // A project that declares a module is compiled without it, as everything is on the class path.
            public JavaFileObject getJavaFileForInput(Location from, String name, JavaFileObject.Kind kind) throws IOException {
                boolean isOwnModule = from == StandardLocation.SOURCE_PATH && name.equals("module-info");
                return isOwnModule ? null : super.getJavaFileForInput(from, name, kind);
            }

            public JavaFileObject getJavaFileForOutput(Location to, String name, JavaFileObject.Kind kind, FileObject from) {
                if (from == source) entryClasses.add(name);
                return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
                    public OutputStream openOutputStream() {
                        return classes.computeIfAbsent(name, unused -> new ByteArrayOutputStream());
                    }
                };
            }
        };
        List<String> options = List.of("-proc:none", "-nowarn", "-Xprefer:source");
        return compiler.getTask(null, memory, null, options, null, List.of(source)).call();
    }

    /** The folder in which the file's `package` starts. */
    private static Path packageRoot(Path entry) throws IOException {
        var declared = java.util.regex.Pattern.compile("(?m)^package\\s+([\\w.]+)").matcher(read(entry));
        Path folder = entry.getParent();
        if (!declared.find() || !folder.endsWith(declared.group(1).replace('.', '/'))) return folder;
        for (String unused : declared.group(1).split("\\.")) folder = folder.getParent();
        return folder;
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replaceFirst("^\uFEFF", "");
    }

    private void run(Path entry, String[] arguments) throws Throwable {
        Thread.currentThread().setContextClassLoader(this);
        try {
            if (callMain(new Class<?>[] {String[].class}, (Object) arguments) || callMain(new Class<?>[0])) return;
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
        System.err.println(entry.getFileName() + " has no public static void main(String[] args).");
        System.exit(1);
    }

    /** Calls the first `main` with these parameters, if there is one. Since Java 25 it need not be static. */
    private boolean callMain(Class<?>[] parameters, Object... arguments) throws ReflectiveOperationException {
        for (String name : entryClasses) {
            Class<?> type = loadClass(name);
            try {
                Method main = type.getDeclaredMethod("main", parameters);
                main.setAccessible(true);
                main.invoke(Modifier.isStatic(main.getModifiers()) ? null : instanceOf(type), arguments);
                return true;
            } catch (NoSuchMethodException missing) {
                continue;
            }
        }
        return false;
    }

    private static Object instanceOf(Class<?> type) throws ReflectiveOperationException {
        var constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    /** What was compiled goes before any older class file in the bot's folder. */
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!classes.containsKey(name)) return super.loadClass(name, resolve);
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) return loaded;
        byte[] code = classes.get(name).toByteArray();
        return defineClass(name, code, 0, code.length);
    }
}
