/* Through naga, cases that fall through go wrong, and so do branches from a switch that end or continue its loop. So
 * the cases become a row of ifs, in which one that is fallen into also runs when the one before it did. A switch with
 * only a default stays around them, for their breaks, and a flag carries a longer jump past its end. */
#include "spirv/webgpu/repairs.h"

/* What is known of a label. Each `*_by` is the header of a switch. */
struct block {
    uint32_t seen_by, entered_by, placed_by;
    uint32_t guard; /* the label of the if around it */
    uint32_t runs;  /* a condition */
    uint32_t falls_into;
    bool fallen_into;
    bool ends_loop, continues_loop; /* one that has begun by now */
};

struct escape {
    uint32_t flag, label; /* a variable, or 0, and where to go if it is set */
};

struct branching {
    struct module *m;
    struct block *blocks;
    uint32_t *pending;
    size_t count;        /* of both. A later label that a case leads to ends a switch around this one */
    struct inst *locals; /* the function's first label, which its variables follow */

    uint32_t header, merge, new_merge;
    struct escape escapes[2]; /* by whether it continues a loop */
};

static struct inst *terminator_of(struct inst *label) {
    struct inst *last = label;
    for (struct inst *inst = label->next; inst->op != SpvOpLabel && inst->op != SpvOpFunctionEnd; inst = inst->next)
        if (inst->op != SpvOpNop) last = inst;
    return last;
}

static uint32_t add_local(const struct branching *b, uint32_t type) {
    b->m->cursor = b->locals->next;
    return emit(b->m, SpvOpVariable, edit_pointer_type(b->m, SpvStorageClassFunction, type),
                WORDS(SpvStorageClassFunction));
}

/* Turns a phi into a variable, as naga would, so that the branches to its block can be changed. */
static void store_phi(const struct branching *b, struct inst *phi) {
    const uint32_t local = add_local(b, phi->type);
    for (uint32_t i = 0; i + 1 < phi->count; i += 2) {
        b->m->cursor = repair_point_before(terminator_of(module_def(b->m, phi->args[i + 1])));
        emit_store(b->m, local, phi->args[i]);
    }
    edit_replace(b->m, phi, SpvOpLoad, WORDS(local));
}

/* ---- Where the cases lead ---- */

static uint32_t truth(struct module *m, bool value) { return edit_constant(m, edit_bool_type(m), value); }

static void flag_escape(const struct branching *b, struct escape *escape, struct inst *end, uint32_t operand) {
    struct module *m = b->m;
    if (!escape->flag) escape->flag = add_local(b, edit_bool_type(m));
    escape->label = end->args[operand];
    m->cursor = repair_point_before(end);
    uint32_t taken = end->op == SpvOpBranch || end->args[1] == end->args[2] ? truth(m, true) : end->args[0];
    if (operand == 2 && taken == end->args[0]) taken = emit(m, SpvOpLogicalNot, edit_bool_type(m), WORDS(taken));
    emit_store(m, escape->flag, taken);
    for (uint32_t i = operand; i < MIN(end->count, 3); i++)
        if (end->args[i] == escape->label) end->args[i] = b->new_merge;
}

/* Returns the label, if it is a block of the same case that has not been seen. */
static uint32_t follow_branch(struct branching *b, uint32_t start, struct inst *end, uint32_t operand) {
    const uint32_t label = end->args[operand];
    struct block *next = &b->blocks[label < b->count ? label : 0];
    if (label == b->merge || label == b->new_merge) {
        end->args[operand] = b->new_merge;
    } else if (label >= b->count || next->ends_loop || next->continues_loop) {
        flag_escape(b, &b->escapes[next->continues_loop], end, operand);
    } else if (next->entered_by == b->header && label != start) {
        b->blocks[start].falls_into = label;
        next->fallen_into = true;
        end->args[operand] = next->guard;
    } else if (next->seen_by != b->header) {
        next->seen_by = b->header;
        return label;
    }
    return 0;
}

static void trace_case(struct branching *b, uint32_t start) {
    size_t count = 0;
    b->blocks[start].seen_by = b->header;
    b->pending[count++] = start;
    while (count) {
        struct inst *end = terminator_of(module_def(b->m, b->pending[--count]));
        if (end->op != SpvOpBranch && end->op != SpvOpBranchConditional && end->op != SpvOpSwitch) continue;
        const uint32_t last = end->op == SpvOpBranchConditional ? 3 : end->count;
        for (uint32_t i = end->op != SpvOpBranch; i < last; i += end->op == SpvOpSwitch ? 2 : 1)
            if ((b->pending[count] = follow_branch(b, start, end, i))) count++;
    }
}

/* ---- When they run ---- */

static uint32_t either(struct module *m, uint32_t a, uint32_t b) {
    return a ? emit(m, SpvOpLogicalOr, edit_bool_type(m), WORDS(a, b)) : b;
}

static void add_way_in(const struct branching *b, uint32_t label, uint32_t condition) {
    if (label == b->merge) return;
    if (label >= b->count || b->blocks[label].ends_loop || b->blocks[label].continues_loop) {
        module_fail(b->m, SPIRV_UNSUPPORTED, "a case of one of its switches is no block of its own");
        return;
    }
    struct block *block = &b->blocks[label];
    if (block->entered_by != b->header) *block = (struct block){.entered_by = b->header, .guard = edit_new_id(b->m)};
    block->runs = either(b->m, block->runs, condition);
}

static void find_conditions(const struct branching *b, const struct inst *inst) {
    struct module *m = b->m;
    const uint32_t selector = inst_arg(inst, 0), type = edit_bool_type(m);
    uint32_t listed = 0;
    for (uint32_t i = 2; i + 1 < inst->count; i += 2) {
        const uint32_t is =
            emit(m, SpvOpIEqual, type, WORDS(selector, edit_constant(m, module_def(m, selector)->type, inst->args[i])));
        add_way_in(b, inst->args[i + 1], is);
        listed = either(m, listed, is);
    }
    add_way_in(b, inst_arg(inst, 1), listed ? emit(m, SpvOpLogicalNot, type, WORDS(listed)) : truth(m, true));
}

/* Lists the cases in `pending`, each after the one that falls into it, and returns how many there are. */
static size_t order_cases(const struct branching *b, const struct inst *inst) {
    size_t count = 0;
    for (uint32_t i = 1; i < inst->count; i += 2) {
        uint32_t label = inst->args[i] == b->merge || b->blocks[inst->args[i]].fallen_into ? 0 : inst->args[i];
        for (uint32_t ran = 0; label && b->blocks[label].placed_by != b->header; label = b->blocks[label].falls_into) {
            b->blocks[label].placed_by = b->header;
            ran = b->blocks[label].runs = either(b->m, ran, b->blocks[label].runs);
            b->pending[count++] = label;
        }
    }
    return count;
}

static void emit_if(struct module *m, uint32_t condition, uint32_t then, uint32_t after) {
    emit(m, SpvOpSelectionMerge, 0, WORDS(after, SpvSelectionControlMaskNone));
    emit(m, SpvOpBranchConditional, 0, WORDS(condition, then, after));
    emit_as(m, after, SpvOpLabel, 0, NO_WORDS);
}

static void repair_switch(struct branching *b, struct inst *inst) {
    struct module *m = b->m;
    struct inst *merge = repair_point_before(inst);
    b->merge = inst_arg(merge, 0);
    b->new_merge = merge->args[0] = edit_new_id(m);
    b->escapes[0] = b->escapes[1] = (struct escape){0};
    m->cursor = merge;
    find_conditions(b, inst);
    if (m->failed) return;
    for (uint32_t i = 1; i < inst->count; i += 2)
        if (inst->args[i] != b->merge && b->blocks[inst->args[i]].seen_by != b->header) trace_case(b, inst->args[i]);
    m->cursor = merge;
    const size_t count = order_cases(b, inst);
    for (const struct escape *e = b->escapes; e != b->escapes + COUNT(b->escapes); e++)
        if (e->flag) emit_store(m, e->flag, truth(m, false));

    m->cursor = inst->next;
    const uint32_t end = edit_new_id(m), first = count ? b->blocks[b->pending[0]].guard : end;
    edit_replace(m, inst, SpvOpSwitch, WORDS(edit_uint(m, 0), first));
    emit_as(m, first, SpvOpLabel, 0, NO_WORDS);
    for (size_t i = 0; i < count; i++)
        emit_if(m, b->blocks[b->pending[i]].runs, b->pending[i],
                i + 1 < count ? b->blocks[b->pending[i + 1]].guard : end);
    emit(m, SpvOpBranch, 0, WORDS(b->new_merge));

    m->cursor = module_def(m, b->merge);
    emit_as(m, b->new_merge, SpvOpLabel, 0, NO_WORDS);
    for (const struct escape *e = b->escapes; e != b->escapes + COUNT(b->escapes); e++)
        if (e->flag) emit_if(m, emit_load(m, e->flag), e->label, edit_new_id(m));
    emit(m, SpvOpBranch, 0, WORDS(b->merge));
}

static void enter(struct branching *b, struct inst *inst) {
    if (inst->op == SpvOpFunction) b->locals = inst;
    if (inst->op == SpvOpLabel) b->header = inst->id;
    if (inst->op == SpvOpLabel && b->locals->op != SpvOpLabel) b->locals = inst;
}

void repair_switches(struct module *m, const struct entry *entry) {
    struct branching b = {.m = m, .count = m->ids.count, .locals = &m->none};
    b.blocks = module_alloc(m, b.count, sizeof *b.blocks);
    b.pending = module_alloc(m, b.count, sizeof *b.pending);
    EACH_CODE(inst, entry) {
        enter(&b, inst);
        if (inst->op == SpvOpPhi && !m->failed) store_phi(&b, inst);
    }
    EACH_CODE(inst, entry) {
        if (m->failed) return;
        enter(&b, inst);
        if (inst->op == SpvOpLoopMerge)
            b.blocks[inst_arg(inst, 0)].ends_loop = b.blocks[inst_arg(inst, 1)].continues_loop = true;
        if (inst->op == SpvOpSwitch) repair_switch(&b, inst);
    }
}
