/* Kernels that Vulkan runs, and that something else would refuse. */
#ifndef PAWL_TESTS_PORTABLE_KERNELS_H
#define PAWL_TESTS_PORTABLE_KERNELS_H

#define KERNEL(declarations, code) \
    "#version 450\n" declarations " layout(binding = 0) buffer B { float x; uint n; }; void main() { " code "; }\n"
#define BLOCK(kind, i) "layout(binding = " #i ") " kind " B" #i " { uint n" #i "; }; "
#define UNIFORM(i) BLOCK("uniform", i)
#define STORAGE(i) BLOCK("buffer", i)

static const char portable_kernel[] = KERNEL("layout(local_size_x = 256) in;", "atomicAdd(n, 2u)");

static const struct {
    const char *source, *rule, *mention;
} unportable_kernels[] = {
    {KERNEL("", "x = float(double(x) / double(n))"), "device.feature", "float64"},
    {KERNEL("layout(local_size_x = 32, local_size_y = 16) in;", "n = 1u"), "device.limit", "max_workgroup_invocations"},
    {KERNEL("shared uint words[4097];", "words[n] = 1u; n = words[1]"), "device.limit", "max_workgroup_bytes"},
    {KERNEL("layout(binding = 1, r8) uniform image2D t;", "imageStore(t, ivec2(0), vec4(x))"), "texture.format",
     "R8_UNORM"},
    {KERNEL("layout(binding = 1, rgba8) uniform image2D t;", "imageStore(t, ivec2(0), imageLoad(t, ivec2(1)))"),
     "driver.unsupported", "both read and written"},
    {KERNEL("shared uint word;", "n = atomicCompSwap(word, 0u, 1u)"), "driver.unsupported", "atomicCompSwap"},
    {KERNEL(UNIFORM(1) UNIFORM(2) UNIFORM(3) UNIFORM(4) UNIFORM(5) STORAGE(6) STORAGE(7) STORAGE(8) STORAGE(9),
            "n = n1 + n2 + n3 + n4 + n5 + n6 + n7 + n8 + n9"),
     "driver.unsupported", "SDL has room for 8"},
};

#endif
