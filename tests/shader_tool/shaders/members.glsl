// One list of members, which layouts.comp declares under each rule of layout.
struct Light {
    vec3 direction;
    float power;
    vec2 range;
};

#define MEMBERS                     \
    float scalar;                   \
    vec3 three;                     \
    int packed_in;                  \
    vec2 two;                       \
    float scalars[3];               \
    mat3 normal;                    \
    layout(row_major) mat2x3 rows;  \
    mat2 pairs[2];                  \
    uvec3 grid[2][3];               \
    Light sun;                      \
    Light lamps[2];                 \
    bool lit;
