package pawl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import pawl.raw.Layouts;
import pawl.raw.Raw;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/**
 * One compilation of GLSL, which needs no device. It can tell when its files have changed, even if
 * it failed.
 */
public final class Glsl {
    private final MemorySegment result;
    private final @Nullable PawlException failure;

    @SuppressWarnings("restricted")
    private Glsl(GlslDesc desc) {
        MemorySegment memory = Arena.ofAuto().allocate(Layouts.pawl_glsl_result);
        result = memory.reinterpret(Arena.ofAuto(), _ -> Raw.pawl_glsl_free(memory));
        try (Call call = new Call(null)) {
            int status = Raw.pawl_glsl_compile(desc.toNative(call), result);
            failure = status == Raw.PAWL_OK ? null : Errors.last();
        }
    }

    /** Compiles to SPIR-V. If that fails, {@link #shader} throws. */
    public static Glsl compile(GlslDesc desc) {
        return new Glsl(desc);
    }

    /** For {@link Device#createShader}. */
    @SuppressWarnings("restricted")
    public ShaderDesc shader() {
        if (failure != null) {
            throw failure;
        }
        MemorySegment shader = result.asSlice(Structs.offset(Layouts.pawl_glsl_result, "shader"));
        try {
            long size =
                    shader.get(JAVA_LONG, Structs.offset(Layouts.pawl_shader_desc, "spirv_size"));
            MemorySegment spirv =
                    shader.get(ADDRESS, Structs.offset(Layouts.pawl_shader_desc, "spirv"));
            return ShaderDesc.read(shader, 0, null)
                    .spirv(spirv.reinterpret(size).toArray(JAVA_BYTE));
        } finally {
            Reference.reachabilityFence(result);
        }
    }

    /** The first errors and warnings, a line each. */
    public @Nullable String messages() {
        try {
            return Structs.string(
                    result.get(ADDRESS, Structs.offset(Layouts.pawl_glsl_result, "messages")));
        } finally {
            Reference.reachabilityFence(result);
        }
    }

    /**
     * True when a file that it read or looked for is no longer as it was. Ask a few times a second
     * at most.
     */
    public boolean changed() {
        return Raw.pawl_glsl_changed(result);
    }
}
