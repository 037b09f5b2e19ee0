#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint M = 3;
layout(constant_id = 2) const uint N = 3;
layout(constant_id = 3) const uint K = 3;
#ifdef HEADER
layout(binding = 0) readonly buffer Factors { float16_t header[HEADER], factors[]; };
#else
const uint HEADER = 0;
layout(binding = 0) readonly buffer Factors { float16_t factors[]; };
#endif
layout(binding = 1) writeonly buffer Product { float product[]; };
layout(push_constant) uniform Places { uint a_at, a_stride, tile_at, product_at, product_stride, component; };
shared float tile[M * N];

#define Sum coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>

// A comes first in the buffer, by rows, and then B, by columns. The product passes through shared memory.
void main() {
    coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> a;
    coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> b;
    Sum unwritten[2], sum;
    coopMatLoad(a, factors, a_at, a_stride, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(b, factors, M * K - HEADER, K, gl_CooperativeMatrixLayoutColumnMajor);
    unwritten[0][component] *= 2;
    coopMatStore(coopMatMulAdd(a, b, unwritten[0]), tile, tile_at, N, gl_CooperativeMatrixLayoutRowMajor);
    barrier();
    coopMatLoad(sum, tile, 0, N, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(sum, product, product_at, product_stride, gl_CooperativeMatrixLayoutRowMajor);
}
