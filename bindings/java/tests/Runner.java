import pawl.Device;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Runs each public method of the classes named *Test, if "Class.method" contains the argument. */
final class Runner {
    public static void main(String[] args) throws Exception {
        List<String> files;
        try (var paths = Files.list(Path.of("classes"))) {
            files = paths.map(path -> path.getFileName().toString()).sorted().toList();
        }
        boolean passed = true;
        for (String file : files.stream().filter(name -> name.endsWith("Test.class")).toList()) {
            Class<?> type = Class.forName(file.replace(".class", ""));
            Method[] methods = type.getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Method::getName));
            for (Method method : methods) {
                String name = type.getName() + "." + method.getName();
                if (Modifier.isPublic(method.getModifiers())
                        && !method.isSynthetic()
                        && name.contains(args[0])) {
                    passed &= run(name, method);
                }
            }
        }
        System.exit(passed ? 0 : 1);
    }

    private static boolean run(String name, Method method) throws Exception {
        long start = System.nanoTime();
        try (Device gpu = Device.create()) {
            String maps = Files.readString(Path.of("/proc/self/maps"));
            Suite.check(maps.contains("khronos_validation"), "The validation layer is not loaded.");
            Suite suite = (Suite) method.getDeclaringClass().getDeclaredConstructor().newInstance();
            suite.gpu = gpu;
            method.invoke(suite);
        } catch (InvocationTargetException failure) {
            System.out.println("FAILED " + name);
            failure.getCause().printStackTrace(System.out);
            return false;
        }
        System.out.printf("ok %s (%d ms)%n", name, (System.nanoTime() - start) / 1_000_000);
        return true;
    }
}
