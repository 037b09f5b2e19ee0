#include "compare.h"

#include <math.h>
#include <string.h>

static const double tolerance = 1.0 / 64; /* of each channel, whose values lie between -1 and 1 */

static bool texels_agree(const struct result *a, const struct result *b, size_t at, bool exactly) {
    if (memcmp(a->bytes + at, b->bytes + at, a->texel_size) == 0) return true;
    if (exactly) return false;
    double these[4], those[4];
    const uint32_t count = decode_texel(a->format, a->bytes + at, a->texel_size, these);
    decode_texel(b->format, b->bytes + at, b->texel_size, those);
    for (uint32_t i = 0; i < count; i++)
        if (!(fabs(these[i] - those[i]) <= tolerance)) return false;
    return true;
}

static const char *texel_text(const struct result *r, size_t at) {
    double channels[4];
    const char *list = "";
    for (uint32_t i = 0, count = decode_texel(r->format, r->bytes + at, r->texel_size, channels); i < count; i++)
        list = text("%s %.10g", list, channels[i]);
    return list + 1;
}

static const char *compare_results(const struct result *a, const struct result *b, bool one_backend,
                                   struct comparisons *counts) {
    const bool exactly = a->agreement == EXACT || (a->agreement == CLOSE && one_backend);
    const size_t texels = a->size / a->texel_size, allowed = exactly ? 0 : (size_t)(a->strays * (double)texels);
    size_t wrong = 0, first = 0;
    for (size_t i = 0; i < texels; i++)
        if (!texels_agree(a, b, i * a->texel_size, exactly) && !wrong++) first = i;
    *(exactly ? &counts->exact_bytes : &counts->close_bytes) += a->size;
    if (wrong <= allowed) {
        if (wrong) counts->most_strays = fmax(counts->most_strays, (double)wrong / (double)allowed);
        return NULL;
    }
    return text("In %s, %zu of %zu texels %s, where %zu may. The first is at %zu, %zu, %zu: (%s) against (%s).",
                a->name, wrong, texels, exactly ? "differ" : "are outside the tolerance", allowed, first % a->width,
                first / a->width % a->height, first / a->width / a->height, texel_text(a, first * a->texel_size),
                texel_text(b, first * a->texel_size));
}

const char *compare_trials(const struct trial *a, const struct trial *b, struct comparisons *counts) {
    for (uint32_t i = 0; i < a->result_count && i < b->result_count; i++) {
        const char *difference = compare_results(&a->results[i], &b->results[i], a->backend == b->backend, counts);
        if (difference) return difference;
    }
    return NULL;
}
