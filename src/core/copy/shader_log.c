#include "core/copy/shader_log.h"

#include "core/copy/buffer_copy.h"
#include "core/pipeline/instrumented.h"
#include "core/record/pass.h"
#include "spirv/debug/print.h"

#include <string.h>

enum { MAX_PRINT = 1024, MAX_FILE = 200 };

static const char submit_call[] = "pawl_frame_submit";

/* ---- Reporting ---- */

struct origin_text {
    char text[2 * PAWL_MAX_LABEL + MAX_FILE + 160];
};

/* NULL for words that are no record, which only a fault beneath pawl can leave. */
static const struct spirv_site *find_site(const struct device *d, const uint32_t *record, struct origin_text *out) {
    const struct instrumented *owner = find_instrumented(d, record[RECORD_OWNER]);
    if (!owner || record[RECORD_SITE] >= owner->sites.list.count) return NULL;
    const struct pipeline *p = owner->pipeline;
    const struct spirv_site *site = &owner->sites.list.items[record[RECORD_SITE]];
    const uint32_t *id = record + RECORD_INVOCATION;
    *out = (struct origin_text){""};
    char *text = out->text;
    text_append(text, sizeof out->text, "in pipeline \"%s\", ", label_of(p));
    if (site->stage == SPIRV_VERTEX)
        text_append(text, sizeof out->text, "vertex %" PRIu32 " of instance %" PRIu32, id[0], id[1]);
    else if (site->stage == SPIRV_FRAGMENT)
        text_append(text, sizeof out->text, "pixel (%" PRIu32 ", %" PRIu32 ")", id[0], id[1]);
    else text_append(text, sizeof out->text, "invocation (%" PRIu32 ", %" PRIu32 ", %" PRIu32 ")", id[0], id[1], id[2]);
    text_append(text, sizeof out->text, " of shader \"%s\"", label_of(p->shaders[site->stage]));
    if (site->line)
        text_append(text, sizeof out->text, " at %.*s:%" PRIu32, (int)text_cut(site->file, MAX_FILE), site->file,
                    site->line);
    return site;
}

static void report_fault(const struct device *d, const uint32_t *record) {
    struct origin_text origin;
    const struct spirv_site *site = find_site(d, record, &origin);
    if (!site || !site->value_count) return;
    const struct spirv_logged form = site->values[0];
    const uint64_t bits = spirv_bits(form, record + RECORD_VALUES + FAULT_INDEX);
    const bool is_negative = form.scalar == SPIRV_SINT && spirv_signed(form, bits) < 0;
    (void)FAIL(submit_call, NULL, DEBUG_OUT_OF_RANGE, "%s used index %s%" PRIu64 " of %s, whose length is %" PRIu32 ".",
               origin.text, is_negative ? "-" : "", is_negative ? 0 - (uint64_t)spirv_signed(form, bits) : bits,
               site->text, record[RECORD_VALUES + FAULT_BOUND]);
}

static void report_prints(const struct device *d, const uint32_t *records, uint32_t asked) {
    uint32_t at = 0, count = 0;
    for (; at < MIN(asked, LOG_ROOM); count++) {
        struct origin_text origin;
        const struct spirv_site *site = find_site(d, records + at, &origin);
        if (!site) return;
        char text[MAX_PRINT];
        spirv_print(text, sizeof text, site, records + at + RECORD_VALUES);
        size_t length = strlen(text);
        while (length && text[length - 1] == '\n') length--;
        (void)FAIL(submit_call, NULL, DEBUG_PRINT, "%s printed \"%.*s\".", origin.text, (int)length, text);
        at += RECORD_VALUES + spirv_print_words(site);
    }
    if (at < asked)
        (void)FAIL(submit_call, NULL, DEBUG_LOG_FULL, "the frame's prints after the first %" PRIu32 " were dropped.",
                   count);
}

/* The fault comes last, so that pawl_last_error gives it. */
static void report_copy(struct buffer *copy) {
    const struct device *d = copy->object.device;
    const uint32_t *log = d->lost ? NULL : d->backend->buffer_bytes(d->native, copy->native);
    if (log) report_prints(d, log + LOG_PRINTS, log[LOG_ASKED]);
    if (log && log[LOG_HAS_FAULT]) report_fault(d, log + LOG_FAULT);
    object_release(copy);
}

/* ---- Copying ---- */

static bool uses_log(const struct frame *f) {
    VEC_EACH(use, f->memory.uses) {
        if (use->object == &device_of(f)->shader_log->object) return true;
    }
    return false;
}

pawl_status copy_shader_log(const char *call, struct frame *f, struct buffer **copy) {
    struct device *d = device_of(f);
    if (!d->shader_log || !uses_log(f)) return PAWL_OK;
    d->report_shader_log = report_copy;
    const uint64_t size = LOG_SINK * sizeof(uint32_t);
    TRY(create_slot(call, f, d, d->shader_log->object.label, size, copy));
    TRY(open_pass(call, f, PASS_COPY, NULL));
    TRY(record_copy(call, f, *copy, 0, d->shader_log, 0, size));
    TRY(record_fill(call, f, d->shader_log, 0, LOG_FAULT * sizeof(uint32_t), 0));
    return close_pass(call, f);
}
