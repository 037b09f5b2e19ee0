package pawl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import pawl.raw.Layouts;
import pawl.raw.Raw;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Turns pawl's errors into exceptions. An error belongs to an OS thread, so nothing may block
 * between a call and its check: a virtual thread could wake on another.
 */
final class Errors {
    private static final long STATUS = Structs.offset(Layouts.pawl_error, "status");
    private static final long RULE = Structs.offset(Layouts.pawl_error, "rule");
    private static final long MESSAGE = Structs.offset(Layouts.pawl_error, "message");

    /** Enough for the JVM to finish specialising a method handle. */
    private static final int WARM_USES = 200;

    private static final MemorySegment PRINTER =
            setHandler(Arena.ofAuto().allocate(Layouts.pawl_error_handler));

    static {
        // Linking and specialising take locks, so both are done now for calls that follow others.
        for (int i = 0; i < WARM_USES; i++) {
            Raw.pawl_pass_detach(0);
            last();
        }
    }

    private Errors() {}

    /** Does nothing itself: initialising this class is what stops pawl from printing errors. */
    static void prepare() {}

    /**
     * Has pawl print errors again, since those from shaders that are being debugged fail no call.
     */
    static void print() {
        setHandler(PRINTER);
    }

    private static MemorySegment setHandler(MemorySegment handler) {
        return Raw.pawl_set_process_error_handler(Arena.ofAuto(), handler);
    }

    static void check(int status) {
        if (status > Raw.PAWL_PENDING) {
            throw last();
        }
    }

    static long checkHandle(long id) {
        if (id == 0) {
            throw last();
        }
        return id;
    }

    /** Identifies the thread's latest error, for a call whose result does not show a failure. */
    static long latest(Call call) {
        return Raw.pawl_last_error(call).get(ADDRESS, MESSAGE).address();
    }

    static void checkSince(Call call, long earlier, String function) {
        if (latest(call) != earlier) {
            PawlException error = last();
            if (error.getMessage().startsWith(function)) {
                throw error;
            }
        }
    }

    static PawlException last() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment error = Raw.pawl_last_error(arena);
            String rule = Structs.string(error.get(ADDRESS, RULE));
            String message = Structs.string(error.get(ADDRESS, MESSAGE));
            return new PawlException(Status.of(error.get(JAVA_INT, STATUS)), rule, message);
        }
    }

    static PawlException ended(Handle handle) {
        return new PawlException(
                Status.ERROR_STATE, "handle.ended", handle + ", or its device, is closed.");
    }
}
