#include "value/survey.h"

#include "base/error.h"
#include "value/node.h"
#include <string.h>

/* A lone view keeps its strides, unless it is a thin slice of a large buffer. */
enum { LARGE_SPAN = 1 << 20, THIN_RATIO = 16 };

enum { ENTERED, FINISHED };

static ls_status visit(ls_survey *survey, const ls_value *value, size_t depth, ls_error *error);

static ls_status add_tensor(ls_survey *survey, const ls_value *tensor, ls_error *error) {
    if (tensor->tensor.count == 0) return LS_OK;
    if (!LS_GROW(survey->tensors, survey->tensor_capacity, survey->tensor_count + 1))
        return ls_fail_memory(error);
    survey->tensors[survey->tensor_count++] = (ls_sighting){ls_tensor_span(tensor), tensor};
    survey->has_views |= tensor->tensor.is_view;
    return LS_OK;
}

static ls_status look_inside(ls_survey *survey, const ls_value *value, size_t depth,
                             ls_error *error) {
    if (value->kind == LS_TENSOR) return add_tensor(survey, value, error);
    LS_TRY(ls_check_depth(depth, error));
    if (value->kind == LS_CUSTOM) {
        ls_memo_note *note = ls_memo_find(&survey->seen, value, NULL);
        LS_TRY(ls_custom_parts(&note->value, value, error));
        return visit(survey, note->value, depth + 1, error);
    }
    for (size_t i = 0; i < value->container.count; i++) {
        if (value->kind == LS_DICT) LS_TRY(visit(survey, ls_key(value, i), depth + 1, error));
        LS_TRY(visit(survey, ls_item(value, i), depth + 1, error));
    }
    return LS_OK;
}

static ls_status visit(ls_survey *survey, const ls_value *value, size_t depth, ls_error *error) {
    const bool is_custom = value->kind == LS_CUSTOM;
    if (is_custom ? !survey->open_customs : value->kind != LS_TENSOR && !ls_is_container(value))
        return LS_OK;
    if (!is_custom && !ls_value_is_shared(value)) return look_inside(survey, value, depth, error);
    const ls_memo_note *note = ls_memo_find(&survey->seen, value, NULL);
    if (note && note->number == FINISHED) return LS_OK;
    if (note)
        return ls_fail(error, LS_E_LIMIT, "the value has a cycle: a %s contains itself",
                       ls_kind_name(value->kind));
    if (!ls_memo_add(&survey->seen, value, NULL)) return ls_fail_memory(error);
    LS_TRY(look_inside(survey, value, depth, error));
    ls_memo_find(&survey->seen, value, NULL)->number = FINISHED;
    return LS_OK;
}

static int by_start(const void *left, const void *right) {
    const ls_sighting *first = left, *second = right;
    return (first->span.start > second->span.start) - (first->span.start < second->span.start);
}

static bool can_stand_alone(const ls_sighting *only) {
    const size_t size = only->span.end - only->span.start;
    return only->tensor->tensor.contiguous ||
           (size > LARGE_SPAN && size / THIN_RATIO > ls_tensor_size(only->tensor));
}

/* The first of these tensors, which are sorted, and all that overlap it, directly or not. */
static ls_memory_block first_region(const ls_sighting *tensors, size_t count) {
    ls_memory_block region = {.span = tensors->span, .tensors = tensors};
    size_t widest = 1;
    for (; region.tensor_count < count; region.tensor_count++) {
        const ls_sighting *next = &tensors[region.tensor_count];
        if (next->span.start >= region.span.end) break;
        if (next->span.end > region.span.end) region.span.end = next->span.end;
        const size_t width = ls_dtype_size(next->tensor->tensor.dtype);
        if (width <= widest) continue;
        widest = width;
        region.padding = (region.span.start - next->span.start) % width;
    }
    return region;
}

ls_status ls_survey_take(ls_survey *survey, const ls_value *value, ls_error *error) {
    LS_TRY(visit(survey, value, 0, error));
    if (!survey->has_views) return LS_OK;
    qsort(survey->tensors, survey->tensor_count, sizeof *survey->tensors, by_start);
    for (size_t done = 0; done < survey->tensor_count;) {
        const ls_memory_block region =
            first_region(survey->tensors + done, survey->tensor_count - done);
        done += region.tensor_count;
        if (region.tensor_count == 1 && can_stand_alone(region.tensors)) continue;
        if (!LS_GROW(survey->regions, survey->region_capacity, survey->region_count + 1))
            return ls_fail_memory(error);
        survey->regions[survey->region_count++] = region;
    }
    return LS_OK;
}

static int locate(const void *address, const void *item) {
    const uintptr_t at = *(const uintptr_t *)address;
    const ls_memory_block *region = item;
    return (at >= region->span.end) - (at < region->span.start);
}

ls_memory_block *ls_survey_region(const ls_survey *survey, const ls_value *tensor) {
    if (survey->region_count == 0 || tensor->tensor.count == 0) return NULL;
    const uintptr_t address = (uintptr_t)tensor->tensor.data;
    return bsearch(&address, survey->regions, survey->region_count, sizeof(ls_memory_block),
                   locate);
}

const ls_value *ls_survey_parts(const ls_survey *survey, const ls_value *custom) {
    return ls_memo_find(&survey->seen, custom, NULL)->value;
}

void ls_survey_clear(ls_survey *survey) {
    for (size_t i = 0; i < survey->region_count; i++) ls_value_free(survey->regions[i].image);
    free(survey->regions);
    free(survey->tensors);
    ls_memo_clear(&survey->seen);
    *survey = (ls_survey){0};
}

size_t ls_region_offset(const ls_memory_block *region, const ls_value *tensor) {
    return region->padding + ((uintptr_t)tensor->tensor.data - region->span.start);
}

/* Whether copying the whole span is no more work than copying each tensor's elements. */
static bool is_dense(const ls_memory_block *region) {
    size_t left = region->span.end - region->span.start;
    for (size_t i = 0; i < region->tensor_count; i++) {
        const size_t size = ls_tensor_size(region->tensors[i].tensor);
        if (size >= left) return true;
        left -= size;
    }
    return false;
}

static void copy_elements(char *first, const ls_value *tensor) {
    const size_t size = ls_dtype_size(tensor->tensor.dtype);
    for (size_t i = 0; i < tensor->tensor.count; i++) {
        const char *element = ls_tensor_element(tensor, i);
        memcpy(first + (element - tensor->tensor.data), element, size);
    }
}

const ls_value *ls_region_image(ls_memory_block *region) {
    if (region->image) return region->image;
    const size_t size = region->span.end - region->span.start;
    region->image = ls_tensor(LS_U8, LS_SHAPE((int64_t)(region->padding + size)), NULL);
    if (!region->image) return NULL;
    char *bytes = region->image->tensor.data;
    if (is_dense(region)) {
        const char *lowest = region->tensors->tensor->tensor.data;
        memcpy(bytes + region->padding, lowest - ((uintptr_t)lowest - region->span.start), size);
        return region->image;
    }
    for (size_t i = 0; i < region->tensor_count; i++) {
        const ls_value *tensor = region->tensors[i].tensor;
        copy_elements(bytes + ls_region_offset(region, tensor), tensor);
    }
    return region->image;
}
