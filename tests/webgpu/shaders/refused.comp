#version 450
// Each of these would give a wrong value, or worse, if it were let through.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { float value; } result;
layout(binding = 1) uniform sampler2DShadow shadows;
layout(binding = 2, r32ui) uniform uimage2D counts;
layout(binding = 3) uniform sampler2DArray layers;
#ifdef VAST
layout(binding = 4) buffer Vast { float values[1 << 28], more; } vast;
#endif
shared uint word;
shared uvec2 pair;

void main() {
#if defined(LEVEL)
    result.value = textureLod(shadows, vec3(0.5), 1.0);
#elif defined(ATOMIC)
    result.value = float(imageAtomicAdd(counts, ivec2(0), 1u));
#elif defined(SWAP)
    result.value = float(atomicCompSwap(word, 0u, 1u));
#elif defined(COMPONENT)
    result.value = float(atomicAdd(pair.y, 1u));
#elif defined(VAST)
    result.value = vast.more;
#else
    result.value = float(textureSize(layers, 0).z);
#endif
}
