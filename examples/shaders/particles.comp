#version 450
layout(local_size_x = 64) in;

struct Star { float radius, angle, height, heat; };
layout(binding = 0) uniform View { mat4 camera; float seconds, exposure; };
layout(binding = 1) buffer Stars { Star stars[]; };
layout(binding = 2) buffer Sparks { vec4 sparks[]; }; // place on the screen, warmth and brightness
layout(binding = 3) buffer Arguments { uint vertices, instances, first_vertex, first_instance; };

shared uint seen, first;

vec2 turn(vec2 v, float angle) { return vec2(v.x * cos(angle) - v.y * sin(angle), v.x * sin(angle) + v.y * cos(angle)); }

void main() {
    Star star = stars[gl_GlobalInvocationID.x];
    star.angle = mod(star.angle + seconds * 0.35 / (0.3 + star.radius), 6.2831853);
    stars[gl_GlobalInvocationID.x].angle = star.angle;

    // Each orbit is an ellipse, turned a little from the one inside it. Arms appear where they crowd.
    float core = exp(-star.radius * star.radius * 9);
    float tilt = 4.2 * log(star.radius + 0.25) - 0.5 + 0.5 * (star.heat + fract(star.heat * 61) + fract(star.heat * 367));
    vec2 at = turn(star.radius * vec2(cos(star.angle), (0.78 + 0.22 * core) * sin(star.angle)), tilt);
    vec4 clip = camera * vec4(at.x, star.height, at.y, 1);
    clip.xy += clip.yx * vec2(-0.09, 0.28);
    bool visible = all(lessThan(abs(clip.xy), clip.ww));

    // One addition to the shared count for the whole workgroup.
    if (gl_LocalInvocationIndex == 0) seen = 0;
    barrier();
    uint place = visible ? atomicAdd(seen, 1) : 0;
    barrier();
    if (gl_LocalInvocationIndex == 0) first = atomicAdd(vertices, atomicAdd(seen, 0));
    barrier();

    float arm = pow(0.5 - 0.5 * sin(2 * star.angle - 0.3), 3), rare = fract(star.heat * 4096);
    float brightness = (0.035 + 0.03 * star.radius) * (0.4 + 1.8 * arm + core) * (1 + 30 * pow(rare, 900));
    float warmth = rare < 0.012 * arm * star.radius ? -1 : exp(-star.radius * star.radius * 3);
    if (visible) sparks[first + place] = vec4(clip.xy / clip.w, warmth, brightness * exposure);
}
