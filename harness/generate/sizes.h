/* Choosing the sizes of a case: sharp, within their domains, and small enough together. */
#ifndef LS_GENERATE_SIZES_H
#define LS_GENERATE_SIZES_H

#include "generate/domain.h"
#include "generate/random.h"

enum { LS_MAX_BUFFER_MIB = 256 };

/* What a case wants of one of its sizes, the lead. The others are drawn freely. */
typedef enum ls_aim {
    LS_AIM_ANY,
    LS_AIM_SWEEP,    /* The steps take every small size, then those around powers of 2. */
    LS_AIM_LARGE,    /* In the upper half of what the warm-up allows. */
    LS_AIM_TOP,      /* All that the warm-up allows. */
    LS_AIM_ALL_TOPS, /* The same of every size that has a domain; the others are large. */
} ls_aim;

typedef struct ls_sizer ls_sizer;

/* LS_E_LIMIT if a domain asks for a buffer past the limit. */
ls_status ls_sizer_new(ls_sizer **out, const ls_signature *signature, ls_error *error);
/* Sets the sizes in `args`, which are flat. Where they leave a parameter
 * without a domain or a length, `*misfit` is that one; otherwise it is NULL. */
ls_status ls_sizer_draw(const ls_parameter **misfit, ls_value *args, ls_sizer *sizer, ls_draw *draw,
                        ls_aim aim, uint64_t step, ls_error *error);
/* The next draw repeats the sizes of the last. */
void ls_sizer_hold(ls_sizer *sizer);
void ls_sizer_free(ls_sizer *sizer);

LS_DEFINE_AUTO(ls_sizer, ls_sizer_free)

/* False if it is negative, has no value, or is longer than any buffer may be. */
bool ls_dimension_length(int64_t *out, const ls_expr *dimension, const ls_value *args);
/* Negative if a dimension has no length. */
double ls_buffer_elements(const ls_parameter *parameter, const ls_value *args);
/* Whether the parameter has lengths and a layout, and a size within the limit. */
bool ls_buffer_fits(const ls_parameter *parameter, const ls_value *args);
/* The first that does not, of those that are not repeated; or NULL. */
const ls_parameter *ls_unfit_buffer(const ls_signature *signature, const ls_value *args);
/* The size nearest to `wanted` that the domain and the parameter's `multiple` allow, if any. */
bool ls_size_nearest(int64_t *out, const ls_parameter *parameter, const ls_domain *domain,
                     int64_t wanted);
ls_domain *ls_domain_of_size(const ls_parameter *parameter, const ls_value *args); /* Or NULL. */
ls_value *ls_size_value(const ls_parameter *parameter, int64_t length);

#endif
