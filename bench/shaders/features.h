/* What a pattern's shaders read besides a 96-byte block for each draw. GLSL and C both include this. */
#ifndef BENCH_FEATURES_H
#define BENCH_FEATURES_H

#define PACKED 0x001         /* normalised attributes in place of floats */
#define SKINNED 0x002        /* with PACKED: joints, weights and a block of bones */
#define STORAGE_BLOCK 0x004  /* a storage buffer, in the vertex shader */
#define PUSHED 0x008         /* the draw's block is push constants */
#define BOTH_STAGES 0x010    /* the fragment shader reads the draw's block too */
#define FRAGMENT_BLOCK 0x020 /* a second block for each draw */
#define MATERIAL_BLOCK 0x040 /* a block for each material */
#define TEXTURED 0x080       /* a texture for each material */
#define FOUR_TEXTURES 0x100  /* with TEXTURED: three more */
#define SEPARATE 0x200       /* with TEXTURED: its sampler has a slot of its own */
#define STAGE_SETS 0x400     /* each stage has its own sets, as SDL_GPU demands */

#endif
