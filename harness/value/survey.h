/* Which tensors of a value share memory: what copying and encoding must know beforehand. */
#ifndef LS_VALUE_SURVEY_H
#define LS_VALUE_SURVEY_H

#include "value/memo.h"
#include "value/tensor.h"

typedef struct ls_sighting {
    ls_span span;
    const ls_value *tensor;
} ls_sighting;

/* Memory that is kept as one block: that of overlapping tensors, or of one with its own strides. */
typedef struct ls_memory_block {
    ls_span span;
    const ls_sighting *tensors;
    size_t tensor_count;
    size_t padding;  /* Bytes to put first, so that the widest elements are aligned. */
    ls_value *image; /* Once made. */
    size_t number;   /* For the caller's own use; starts at 0. */
} ls_memory_block;

/* Start from {0}. */
typedef struct ls_survey {
    bool open_customs; /* Set by the caller: look into the parts of custom values. */
    bool has_views;
    ls_memo seen;
    ls_sighting *tensors;
    ls_memory_block *regions; /* By address. */
    size_t tensor_count, tensor_capacity, region_count, region_capacity;
} ls_survey;

/* Fails on a cycle and on nesting past the limit. The value must outlive the survey. */
ls_status ls_survey_take(ls_survey *survey, const ls_value *value, ls_error *error);
/* NULL for a tensor that can be stored alone, in row-major order. */
ls_memory_block *ls_survey_region(const ls_survey *survey, const ls_value *tensor);
const ls_value *ls_survey_parts(const ls_survey *survey, const ls_value *custom);
void ls_survey_clear(ls_survey *survey);
#define LS_AUTO_SURVEY __attribute__((cleanup(ls_survey_clear))) ls_survey

/* A copy of the region's bytes, as a u8 tensor that the survey keeps; or NULL. */
const ls_value *ls_region_image(ls_memory_block *region);
/* Where one of the region's tensors has its first element in that copy. */
size_t ls_region_offset(const ls_memory_block *region, const ls_value *tensor);

#endif
