/* Filling the tensors of one case, so that they are sharp together and not only one by one. */
#ifndef LS_GENERATE_FILL_H
#define LS_GENERATE_FILL_H

#include "generate/domain.h"
#include "generate/random.h"

typedef enum ls_style {
    LS_STYLE_TAME,   /* Finite floats of moderate size: one NaN makes a reduction prove nothing. */
    LS_STYLE_WILD,   /* Any numbers. */
    LS_STYLE_CORNER, /* Each tensor is all one edge value; the steps pair every two. */
    LS_STYLE_TOUR,   /* Scalars step through round constants; buffers hold one edge value. */
    LS_STYLE_ORDINARY, /* Evenly spread numbers and no pattern, as in everyday use. */
} ls_style;

enum { LS_FILLER_MEMORY = 4 };

typedef struct ls_filler {
    ls_draw *draw;
    ls_style style;
    uint64_t step;                       /* Of a corner or tour. */
    uint32_t theme, spot;                /* A pattern and a place that tensors tend to share. */
    size_t filled;                       /* Tensors so far, */
    ls_value *earlier[LS_FILLER_MEMORY]; /* and the last few. */
} ls_filler;

ls_filler ls_filler_start(ls_draw *draw, ls_style style, uint64_t step);
/* Fills a contiguous tensor from a domain that is not empty, and that it may narrow. */
void ls_fill(ls_filler *filler, ls_value *tensor, ls_domain *domain);
void ls_filler_clear(ls_filler *filler);
#define LS_AUTO_FILLER __attribute__((cleanup(ls_filler_clear))) ls_filler

#endif
