package pawl.internal;

import pawl.raw.Raw;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Loads the native libraries, and links calls to and from them. */
@SuppressWarnings("restricted")
public final class Library {
    private static final String PROPERTY = "pawl.library";
    private static final Map<String, SymbolLookup> LOADED = new HashMap<>();

    private Library() {}

    /** A function of {@code pawl} or {@code pawl_glsl}. */
    public static MethodHandle link(
            String library, String function, FunctionDescriptor type, Linker.Option... options) {
        MemorySegment address = load(library).findOrThrow(function);
        return Linker.nativeLinker().downcallHandle(address, type, options);
    }

    /** A C function that calls a static method of the lookup's class. The method must not throw. */
    public static MemorySegment callback(
            MethodHandles.Lookup lookup, String method, FunctionDescriptor type) {
        try {
            MethodHandle target =
                    lookup.findStatic(lookup.lookupClass(), method, type.toMethodType());
            return Linker.nativeLinker().upcallStub(target, type, Arena.global());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(method, e);
        }
    }

    /** Throws it as it is, even a checked exception from a lambda in Kotlin. */
    @SuppressWarnings("unchecked")
    public static <T extends Throwable> RuntimeException unchecked(Throwable thrown) throws T {
        throw (T) thrown;
    }

    private static synchronized SymbolLookup load(String library) {
        if (!LOADED.containsKey(library)) {
            LOADED.put(library, library.equals("pawl") ? loadCore() : loadBesideCore(library));
        }
        return LOADED.get(library);
    }

    private static SymbolLookup loadCore() {
        String path = System.getProperty(PROPERTY);
        SymbolLookup core = path == null ? openBundled("pawl") : open(Path.of(path));
        int version;
        try {
            FunctionDescriptor type = FunctionDescriptor.of(ValueLayout.JAVA_INT);
            version =
                    (int)
                            Linker.nativeLinker()
                                    .downcallHandle(core.findOrThrow("pawl_version"), type)
                                    .invokeExact();
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
        if (version < Raw.PAWL_VERSION) {
            throw new UnsatisfiedLinkError(
                    "%s has version %d, and this binding needs %d or later."
                            .formatted(path, version, Raw.PAWL_VERSION));
        }
        return core;
    }

    private static SymbolLookup loadBesideCore(String library) {
        load("pawl");
        String path = System.getProperty(PROPERTY);
        Path beside =
                path == null ? null : Path.of(path).resolveSibling(System.mapLibraryName(library));
        return beside != null && Files.exists(beside) ? open(beside) : openBundled(library);
    }

    private static SymbolLookup open(Path path) {
        try {
            return SymbolLookup.libraryLookup(path, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new UnsatisfiedLinkError(e.getMessage());
        }
    }

    private static SymbolLookup openBundled(String library) {
        String system =
                (System.getProperty("os.name") + "-" + System.getProperty("os.arch"))
                        .toLowerCase(Locale.ROOT);
        String name = System.mapLibraryName(library);
        try (InputStream bytes =
                Library.class.getResourceAsStream("/META-INF/native/" + system + "/" + name)) {
            if (bytes == null) {
                throw new UnsatisfiedLinkError(
                        "This jar has no %s for %s. Name one with -D%s=PATH."
                                .formatted(name, system, PROPERTY));
            }
            Path folder = Files.createTempDirectory("pawl");
            Path file = folder.resolve(name);
            try {
                Files.copy(bytes, file);
                return open(file);
            } finally {
                Files.deleteIfExists(file);
                Files.delete(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
