/* Cases whose draws read what they do not bind: the members of a table, or buffers by their addresses. Entries change
 * between frames and members between passes, and a model predicts every word. */
#include "trial.h"

#include <string.h>

enum { SIDE = 8, MEMBERS = 5, MAX_ENTRIES = 12, ENTRY_WORDS = 4, SECOND_RANGE = 64 };
enum { MEMBER_WORDS = SECOND_RANGE + ENTRY_WORDS, EMPTY = MEMBERS };

/* With ADDRESSES, a buffer of addresses stands in for the table. */
enum way { TEXTURES, SEPARATE_TEXTURES, BUFFERS, ADDRESSES };

struct scene {
    enum way way;
    uint32_t entry_count;
    pawl_table table;
    pawl_buffer directory, buffers[MEMBERS];
    pawl_texture target, textures[MEMBERS];
    pawl_pipeline drawer, mixer;

    /* The model. A texture has the first ENTRY_WORDS of its words. */
    struct entry {
        uint32_t member, first_word;
        bool is_changed;
    } entries[MAX_ENTRIES];
    uint32_t words[MEMBERS][MEMBER_WORDS], pixels[SIDE][SIDE];
};

/* The draws' uniform block. */
struct rectangle {
    uint32_t edges[4]; /* left, top, right and bottom */
    uint32_t vertex_entry, first_entry;
    uint64_t directory;
};

static bool has_textures(const struct scene *s) { return s->way < BUFFERS; }

/* ---- Shaders ---- */

/* What both stages start with: the block, and `fetch`, which gives a word of an entry. */
static const char *common_source(const struct scene *s) {
    static const char *const declarations[] = {
        [TEXTURES] = "layout(binding = 1) uniform usampler2D members[];\n",
        [SEPARATE_TEXTURES] = "layout(binding = 1) uniform utexture2D members[];\n",
        [BUFFERS] = "layout(binding = 1, std430) readonly buffer Member { uint words[]; } members[];\n",
        [ADDRESSES] =
            ("layout(buffer_reference, buffer_reference_align = 4) readonly buffer Member { uint words[]; };\n"
             "layout(buffer_reference, std430) readonly buffer Directory { Member members[]; };\n")};
    const char *word = has_textures(s) ? "texelFetch(members[nonuniformEXT(entry)], ivec2(at & 1, at >> 1), 0).x"
                       : s->way == BUFFERS
                           ? "members[nonuniformEXT(entry)].words[at]"
                           : text("Directory(r.directory).members[entry %% %u].words[at]", s->entry_count);
    return text("#version 450\n%s%s"
                "layout(binding = 0) uniform Rectangle { uvec4 edges; uint vertex, first; uvec2 directory; } r;\n"
                "uint fetch(uint entry, uint at) { return %s; }\n",
                s->way == ADDRESSES ? "#extension GL_EXT_buffer_reference : require\n"
                                      "#extension GL_EXT_buffer_reference_uvec2 : require\n"
                                    : "#extension GL_EXT_nonuniform_qualifier : require\n"
                                      "#extension GL_EXT_samplerless_texture_functions : require\n",
                declarations[s->way % (ADDRESSES + 1)], word);
}

static void make_drawer(struct scene *s) {
    const char *vertex =
        text("%slayout(location = 0) flat out uint word;\n"
             "void main() {\n"
             "    vec2 at = mix(r.edges.xy, r.edges.zw, vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1));\n"
             "    gl_Position = vec4((at / %d * 2.0 - 1.0) * vec2(1, -1), 0, 1);\n"
             "    word = fetch(r.vertex, 0);\n}\n",
             common_source(s), SIDE);
    const char *fragment =
        text("%slayout(location = 0) flat in uint word;\n"
             "layout(location = 0) out uint result;\n"
             "void main() {\n"
             "    result = 3 * word + fetch(r.first + uint(gl_FragCoord.x), uint(gl_FragCoord.y) %% %d);\n}\n",
             common_source(s), ENTRY_WORDS);
    pawl_pipeline_desc desc = {.colors[0].format = PAWL_FORMAT_R32_UINT, .topology = PAWL_TRIANGLE_STRIP};
    desc.vertex = new_shader(PAWL_GLSL_VERTEX, vertex, one_in(2));
    desc.fragment = new_shader(PAWL_GLSL_FRAGMENT, fragment, one_in(2));
    s->drawer = new_pipeline(&desc);
}

static void make_mixer(struct scene *s) {
    const char *source = text("#version 450\n"
                              "#extension GL_EXT_buffer_reference : require\n"
                              "layout(local_size_x = %d) in;\n"
                              "layout(buffer_reference, buffer_reference_align = 4) buffer Member { uint words[]; };\n"
                              "layout(binding = 0) uniform Pair { Member to, from; };\n"
                              "void main() {\n"
                              "    uint at = gl_LocalInvocationIndex;\n"
                              "    to.words[at] = 3 * to.words[at] + from.words[at] + 1;\n}\n",
                              ENTRY_WORDS);
    s->mixer = new_pipeline(&(pawl_pipeline_desc){.compute = new_shader(PAWL_GLSL_COMPUTE, source, one_in(2))});
}

/* ---- Members and entries ---- */

static void randomize(uint32_t *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) words[i] = random_word();
}

static pawl_texture new_words_texture(uint32_t side, const uint32_t *words) {
    return new_texture((pawl_texture_desc){.format = PAWL_FORMAT_R32_UINT,
                                           .width = side,
                                           .height = side,
                                           .usage = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET,
                                           .data = words,
                                           .data_size = words ? sizeof *words * side * side : 0});
}

/* Some have no first contents, and must read as zeros. */
static void make_members(struct scene *s) {
    for (uint32_t i = 0; i < MEMBERS; i++) {
        uint32_t *words = one_in(3) ? NULL : s->words[i];
        if (words) randomize(words, MEMBER_WORDS);
        if (has_textures(s)) s->textures[i] = new_words_texture(2, words);
        else s->buffers[i] = new_buffer(PAWL_BUFFER_STORAGE, words, sizeof s->words[i]);
    }
}

static struct entry random_entry(const struct scene *s) {
    struct entry e = {.member = below(s->way == ADDRESSES ? MEMBERS : EMPTY + 1), .is_changed = true};
    if (!has_textures(s) && one_in(2)) e.first_word = SECOND_RANGE;
    return e;
}

static uint64_t offset_of(struct entry e) { return e.first_word * sizeof(uint32_t); }
static uint64_t address_of(const struct scene *s, struct entry e) {
    return pawl_buffer_address(s->buffers[e.member]) + offset_of(e);
}

static void update_table(struct scene *s) {
    for (uint32_t i = 0; i < s->entry_count; i++) {
        const struct entry e = s->entries[i];
        s->entries[i].is_changed = false;
        if (!e.is_changed) continue;
        if (e.member == EMPTY) pawl_table_clear(s->table, i);
        else if (has_textures(s)) pawl_table_set_texture(s->table, i, s->textures[e.member], (pawl_sampler){0});
        else pawl_table_set_buffer(s->table, i, s->buffers[e.member], offset_of(e), sizeof(uint32_t[ENTRY_WORDS]));
    }
}

static void update_directory(const struct scene *s, pawl_frame frame) {
    uint64_t addresses[MAX_ENTRIES] = {0};
    for (uint32_t i = 0; i < s->entry_count; i++) addresses[i] = address_of(s, s->entries[i]);
    const pawl_pass pass = pawl_copy_begin(frame, NULL);
    pawl_write_buffer(pass, s->directory, 0, addresses, sizeof addresses);
    pawl_pass_end(pass);
}

/* ---- Passes that change members ---- */

static void write_member(struct scene *s, pawl_frame frame) {
    struct entry e = random_entry(s);
    e.member %= MEMBERS;
    uint32_t *words = &s->words[e.member][e.first_word];
    randomize(words, ENTRY_WORDS);
    const pawl_pixels bytes = {.data = words, .size = sizeof(uint32_t[ENTRY_WORDS])};
    const pawl_pass pass = pawl_copy_begin(frame, NULL);
    if (has_textures(s)) pawl_write_texture(pass, pawl_whole(s->textures[e.member], 0), bytes);
    else pawl_write_buffer(pass, s->buffers[e.member], offset_of(e), words, bytes.size);
    pawl_pass_end(pass);
}

static void clear_member(struct scene *s, pawl_frame frame) {
    const uint32_t member = below(MEMBERS), word = below(1000);
    const bool discards = one_in(3);
    const pawl_render_desc desc = {.colors[0] = {.texture = s->textures[member],
                                                 .store = discards ? PAWL_STORE_DISCARD : PAWL_STORE_KEEP,
                                                 .clear.r = word}};
    pawl_pass_end(pawl_render_begin(frame, &desc));
    for (uint32_t i = 0; i < ENTRY_WORDS; i++) s->words[member][i] = discards ? 0 : word;
}

/* Each dispatch may read what the one before it wrote. */
static void mix_members(struct scene *s, pawl_frame frame) {
    const pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, s->mixer);
    for (uint32_t left = between(1, 8); left; left--) {
        const struct entry to = random_entry(s), from = random_entry(s);
        const uint64_t pair[] = {address_of(s, to), address_of(s, from)};
        pawl_declare_buffer(pass, s->buffers[to.member], true);
        pawl_declare_buffer(pass, s->buffers[from.member], false);
        pawl_set_uniforms(pass, 0, pair, sizeof pair);
        pawl_dispatch(pass, 1, 1, 1);
        uint32_t *words = &s->words[to.member][to.first_word];
        for (uint32_t i = 0; i < ENTRY_WORDS; i++)
            words[i] = 3 * words[i] + s->words[from.member][from.first_word + i] + 1;
    }
    pawl_pass_end(pass);
}

/* ---- Draws ---- */

static uint32_t fetch(const struct scene *s, uint32_t index, uint32_t at) {
    if (s->way == ADDRESSES && s->entry_count) index %= s->entry_count;
    if (index >= s->entry_count || s->entries[index].member == EMPTY) return 0;
    return s->words[s->entries[index].member][s->entries[index].first_word + at];
}

static uint32_t random_index(const struct scene *s) { return one_in(8) ? random_word() : below(s->entry_count); }

static void draw_rectangle(struct scene *s, pawl_pass pass) {
    struct rectangle r = {.directory = s->way == ADDRESSES ? pawl_buffer_address(s->directory) : 0};
    for (uint32_t i = 0; i < 2; i++) {
        r.edges[i] = below(SIDE);
        r.edges[i + 2] = between(r.edges[i] + 1, SIDE);
    }
    r.vertex_entry = random_index(s);
    r.first_entry = random_index(s) - r.edges[0];
    pawl_set_uniforms(pass, 0, &r, sizeof r);
    pawl_draw(pass, 4, 1, 0, 0);
    for (uint32_t y = r.edges[1]; y < r.edges[3]; y++)
        for (uint32_t x = r.edges[0]; x < r.edges[2]; x++)
            s->pixels[y][x] = 3 * fetch(s, r.vertex_entry, 0) + fetch(s, r.first_entry + x, y % ENTRY_WORDS);
}

static void draw_rectangles(struct scene *s, pawl_frame frame) {
    const pawl_pass pass =
        pawl_render_begin(frame, &(pawl_render_desc){.colors[0] = {.texture = s->target, .load = PAWL_LOAD_KEEP}});
    pawl_bind_pipeline(pass, s->drawer);
    if (s->way == ADDRESSES) {
        pawl_declare_buffer(pass, s->directory, false);
        for (uint32_t i = 0; i < s->entry_count; i++)
            pawl_declare_buffer(pass, s->buffers[s->entries[i].member], false);
    } else {
        pawl_bind_table(pass, 1, s->table);
    }
    for (uint32_t left = one_in(6) ? between(64, 100) : between(1, 6); left; left--) draw_rectangle(s, pass);
    pawl_pass_end(pass);
}

/* ---- Frames ---- */

static void record_frame(struct scene *s, pawl_frame frame) {
    for (uint32_t changes = below(4); changes; changes--) {
        const uint32_t index = below(s->entry_count);
        s->entries[index] = random_entry(s);
    }
    if (s->way == ADDRESSES) update_directory(s, frame);
    else if (one_in(2)) update_table(s);
    for (uint32_t passes = between(1, 5); passes; passes--) {
        if (one_in(2)) draw_rectangles(s, frame);
        else if (s->way == BUFFERS || one_in(2)) write_member(s, frame);
        else if (has_textures(s)) clear_member(s, frame);
        else mix_members(s, frame);
    }
    draw_rectangles(s, frame);
    if (s->way != ADDRESSES) update_table(s); /* a frame sees the entries as they are at its submit */
}

/* Each frame has a target of its own, and none is read until all are submitted. */
static void run_scene(struct scene *s) {
    enum { FRAMES = 6 };
    pawl_texture targets[FRAMES];
    uint32_t pixels[FRAMES][SIDE][SIDE];
    note(text("%u entries, of kind %d.", s->entry_count, s->way));
    make_members(s);
    make_drawer(s);
    for (uint32_t i = 0; i < s->entry_count; i++) s->entries[i] = random_entry(s);
    for (uint32_t i = 0; i < FRAMES; i++) {
        s->target = targets[i] = new_words_texture(SIDE, NULL);
        memset(s->pixels, 0, sizeof s->pixels);
        const pawl_frame frame = pawl_frame_begin(trial->gpu);
        record_frame(s, frame);
        pawl_frame_submit(frame, NULL);
        memcpy(pixels[i], s->pixels, sizeof s->pixels);
    }
    for (uint32_t i = 0; i < FRAMES; i++) expect_texels(pawl_whole(targets[i], 0), text("frame %u", i), pixels[i]);
}

void table_case(void) {
    static const pawl_table_type types[] = {[TEXTURES] = PAWL_TABLE_TEXTURES,
                                            [SEPARATE_TEXTURES] = PAWL_TABLE_SEPARATE_TEXTURES,
                                            [BUFFERS] = PAWL_TABLE_BUFFERS};
    need(PAWL_FEATURE_TABLES);
    struct scene s = {.way = below(COUNT(types))};
    s.entry_count = between(1, MAX_ENTRIES);
    s.table = new_table((pawl_table_desc){.type = types[s.way], .count = s.entry_count, .texels = PAWL_TEXELS_UINT});
    run_scene(&s);
}

void address_case(void) {
    need(PAWL_FEATURE_BUFFER_ADDRESSES);
    struct scene s = {.way = ADDRESSES, .entry_count = between(1, MAX_ENTRIES)};
    s.directory = new_buffer(PAWL_BUFFER_STORAGE, NULL, sizeof(uint64_t[MAX_ENTRIES]));
    make_mixer(&s);
    run_scene(&s);
}
