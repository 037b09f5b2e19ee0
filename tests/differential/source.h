/* Writes random GLSL whose results are defined, and stay close when a compiler rounds another way.
 *
 * A shader computes with two kinds of value. Integers (uvec4) are exact, so they may be scrambled, and they alone
 * decide branches, loops and indices. Floats (vec4) stay between -1 and 1, and pass only through continuous functions
 * of small slope. A float becomes an integer only if it was made from one, exactly.
 *
 * Code is written from patterns, in which these stand for something random:
 *   $f, $u  an expression of floats, of integers     $F, $U  a variable of each
 *   $c      a condition                              $S      a statement
 *   $k, $n  a constant of each kind                  $w      a swizzle of four components
 *   $b      a loop's bound, at most 4                $i      the counter of the statement's own loop */
#ifndef PAWL_TESTS_DIFFERENTIAL_SOURCE_H
#define PAWL_TESTS_DIFFERENTIAL_SOURCE_H

#include "trial.h"

enum scalar { SCALAR_FLOAT, SCALAR_UINT, SCALAR_INT };

struct patterns {
    const char *items[64];
    uint32_t count;
};

struct source {
    pawl_glsl_stage stage;
    bool has_derivatives; /* they are defined for all its inputs */
    const char *declarations, *body;
    struct patterns floats, integers, bounds; /* that read the inputs */
    uint32_t names;                           /* how many have been made up */
};

enum scalar scalar_of(enum encoding encoding);
const char *type_name(enum scalar scalar, uint32_t components);
const char *first_components(uint32_t count); /* such as "xyz" */

struct source begin_source(pawl_glsl_stage stage);
const char *new_name(struct source *s, const char *stem);
void add_pattern(struct patterns *patterns, const char *pattern);
void declare(struct source *s, const char *line);
void add_code(struct source *s, const char *pattern);
/* Makes the results depend on a value, which later expressions may read again. */
void add_input(struct source *s, enum scalar scalar, uint32_t components, const char *pattern);
/* Adds random statements, and leaves all that came before in `vec4 total` and `uvec4 hash`. */
void add_computation(struct source *s);
pawl_shader finish_source(struct source *s);

#endif
