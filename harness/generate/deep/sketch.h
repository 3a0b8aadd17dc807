/* A case in the making: a bound call whose lengths and numbers are changed step by step, within
 * the signature's domains. A step that cannot be taken leaves the call as it is. */
#ifndef LS_GENERATE_DEEP_SKETCH_H
#define LS_GENERATE_DEEP_SKETCH_H

#include "generate/deep/column.h"
#include "generate/patterns.h"
#include "generate/sizes.h"

/* A length that can be chosen: a size, or that of a string with no size. */
typedef struct ls_axis {
    size_t parameter;
    bool is_string;
    int64_t largest; /* That a case has had so far. */
    int64_t usual;   /* Likewise, but for the ladder's cases. */
} ls_axis;

typedef struct ls_sketch {
    const ls_signature *signature;
    ls_columns columns;
    ls_axis *axes;
    size_t axis_count;
    ls_sizer *sizer;
    ls_draw *draw;  /* Borrowed. */
    ls_value *call; /* NULL if there is none to work on. */
    bool failed;    /* Memory ran out. */
} ls_sketch;

/* `sketch` starts zeroed, and is cleared even after a failure. The signature is complete. */
ls_status ls_sketch_open(ls_sketch *sketch, const ls_signature *signature, ls_draw *draw,
                         ls_error *error);
void ls_sketch_clear(ls_sketch *sketch);

/* Starts from a random case in which each size is from 1 to `most`, as far as it may be. */
void ls_sketch_start(ls_sketch *sketch, int64_t most);
void ls_sketch_start_from(ls_sketch *sketch, const ls_value *call);
/* LS_OK with `*out` NULL if no call within the domains came of it. */
ls_status ls_sketch_finish(ls_value **out, ls_sketch *sketch, ls_error *error);

int64_t ls_axis_length(ls_sketch *sketch, const ls_axis *axis, const ls_value *call);
/* The most that its domain, or a narrow type, allows in the sketch's call; otherwise infinity. */
double ls_axis_top(ls_sketch *sketch, const ls_axis *axis);
/* One of those on which the length of a column depends; or NULL. */
const ls_axis *ls_sketch_axis_of(const ls_sketch *sketch, const ls_column *column);
/* Gives it the nearest length that it may have. Buffers repeat their numbers or, if `blank`, are
 * left for the caller to paint. */
void ls_sketch_resize(ls_sketch *sketch, const ls_axis *axis, int64_t length, bool blank);

/* Sets the numbers of one column, and says whether to keep them. The domain is its to narrow. */
typedef bool ls_painter(const ls_canvas *canvas, ls_domain *domain, const void *user);
/* These say whether the call has changed. The first shows the painter the present numbers; after
 * the second, it must set them all. */
bool ls_sketch_edit(ls_sketch *sketch, const ls_column *column, ls_painter *paint,
                    const void *user);
bool ls_sketch_paint(ls_sketch *sketch, const ls_column *column, ls_painter *paint,
                     const void *user);
/* Moves numbers back into domains that depend on other arguments. */
void ls_sketch_conform(ls_sketch *sketch);

/* Whether these are bytes that may hold text. */
bool ls_canvas_takes_text(const ls_canvas *canvas);
/* Sets an element to the nearest number that the domain has. */
void ls_canvas_set(const ls_canvas *canvas, size_t position, ls_number number);
/* An integer whose product with `factor` is beside a power of 2, where it overflows or carries. */
ls_number ls_canvas_cofactor(const ls_canvas *canvas, ls_number factor);
/* Sets `count` elements from `start` on, as far as there are any, to that same number. */
void ls_canvas_fill(const ls_canvas *canvas, size_t start, size_t count, ls_number number);

#endif
