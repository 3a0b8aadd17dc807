#include "format/wire/wire.h"

#include "format/wire/tags.h"
#include "value/survey.h"
#include <string.h>

typedef struct encoder {
    ls_text *out;
    const ls_survey *survey;
    ls_memo *written; /* The numbers of shared parts. */
    uint64_t numbered;
} encoder;

static void add_byte(ls_text *out, unsigned byte) {
    ls_text_add_bytes(out, &(uint8_t){(uint8_t)byte}, 1);
}

static void add_tagged(ls_text *out, ls_wire_tag tag, uint64_t word) {
    uint8_t bytes[1 + sizeof word] = {(uint8_t)tag};
    memcpy(bytes + 1, &word, sizeof word);
    ls_text_add_bytes(out, bytes, sizeof bytes);
}

static void add_counted(ls_text *out, ls_wire_tag tag, const char *bytes, size_t length) {
    add_tagged(out, tag, length);
    ls_text_add_bytes(out, bytes, length);
}

static void add_tensor_header(ls_text *out, ls_wire_tag tag, const ls_value *tensor) {
    add_tagged(out, tag, ls_tensor_rank(tensor));
    add_byte(out, ls_tensor_dtype(tensor));
    ls_text_add_bytes(out, ls_tensor_shape(tensor), ls_tensor_rank(tensor) * sizeof(int64_t));
}

static void add_row_major(ls_text *out, const ls_value *tensor) {
    LS_AUTO(ls_value) *packed =
        ls_tensor_is_contiguous(tensor) ? ls_value_ref(tensor) : ls_tensor_clone(tensor);
    out->failed |= !packed;
    add_tensor_header(out, LS_WIRE_TENSOR, tensor);
    ls_text_add_bytes(out, ls_tensor_data(packed), ls_tensor_size(packed));
}

static void add_view(encoder *walk, const ls_value *tensor, ls_memory_block *region) {
    const uint64_t offset = ls_region_offset(region, tensor);
    add_tensor_header(walk->out, LS_WIRE_VIEW, tensor);
    ls_text_add_bytes(walk->out, ls_tensor_strides(tensor),
                      ls_tensor_rank(tensor) * sizeof(int64_t));
    ls_text_add_bytes(walk->out, &offset, sizeof offset);
    if (region->image) {
        add_tagged(walk->out, LS_WIRE_AGAIN, region->number);
    } else if (ls_region_image(region)) {
        add_row_major(walk->out, region->image);
        region->number = walk->numbered++;
    } else {
        walk->out->failed = true;
    }
}

static void add_value(encoder *walk, const ls_value *value);

static void add_container(encoder *walk, ls_wire_tag tag, const ls_value *container) {
    add_tagged(walk->out, tag, ls_length(container));
    for (size_t i = 0; i < ls_length(container) && !walk->out->failed; i++) {
        if (tag == LS_WIRE_DICT) add_value(walk, ls_key(container, i));
        add_value(walk, ls_item(container, i));
    }
}

static void add_afresh(encoder *walk, const ls_value *value) {
    switch (ls_value_kind(value)) {
    case LS_LIST: add_container(walk, LS_WIRE_LIST, value); break;
    case LS_TUPLE: add_container(walk, LS_WIRE_TUPLE, value); break;
    case LS_DICT: add_container(walk, LS_WIRE_DICT, value); break;
    case LS_SET: add_container(walk, LS_WIRE_SET, value); break;
    case LS_CUSTOM: {
        const char *name = ls_custom_type_of(value)->name;
        add_counted(walk->out, LS_WIRE_CUSTOM, name, strlen(name));
        add_value(walk, ls_survey_parts(walk->survey, value));
        break;
    }
    default: {
        ls_memory_block *region = ls_survey_region(walk->survey, value);
        if (region)
            add_view(walk, value, region);
        else
            add_row_major(walk->out, value);
    }
    }
}

static void add_numbered(encoder *walk, const ls_value *value) {
    const bool shared = ls_value_is_shared(value);
    ls_memo_note *note = shared ? ls_memo_find(walk->written, value, NULL) : NULL;
    if (note) {
        add_tagged(walk->out, LS_WIRE_AGAIN, note->number);
        return;
    }
    add_afresh(walk, value);
    const uint64_t number = walk->numbered++;
    if (!shared) return;
    note = ls_memo_add(walk->written, value, NULL);
    if (note) note->number = number;
    walk->out->failed |= !note;
}

static void add_int(ls_text *out, const ls_value *value) {
    if (ls_as_uint(value) > INT64_MAX)
        add_tagged(out, LS_WIRE_UINT, ls_as_uint(value));
    else
        add_tagged(out, LS_WIRE_INT, (uint64_t)ls_as_int(value));
}

/* The survey took the same route, so the depth is within the limit. */
static void add_value(encoder *walk, const ls_value *value) {
    ls_text *out = walk->out;
    switch (ls_value_kind(value)) {
    case LS_NULL: add_byte(out, LS_WIRE_NULL); break;
    case LS_BOOL: add_byte(out, ls_as_bool(value) ? LS_WIRE_TRUE : LS_WIRE_FALSE); break;
    case LS_INT: add_int(out, value); break;
    case LS_FLOAT:
        add_tagged(out, LS_WIRE_FLOAT, ls_element_load_bits(LS_F64, &(double){ls_as_float(value)}));
        break;
    case LS_STRING: add_counted(out, LS_WIRE_STRING, ls_as_string(value), ls_length(value)); break;
    case LS_BYTES: add_counted(out, LS_WIRE_BYTES, ls_as_string(value), ls_length(value)); break;
    default: add_numbered(walk, value); break;
    }
}

ls_status ls_wire_encode(ls_text *out, const ls_value *value, ls_error *error) {
    if (!value) return ls_fail(error, LS_E_ARGUMENT, "there is no value to encode");
    LS_AUTO_SURVEY survey = {.open_customs = true};
    LS_AUTO_MEMO written = {0};
    LS_TRY(ls_survey_take(&survey, value, error));
    add_value(&(encoder){.out = out, .survey = &survey, .written = &written}, value);
    return out->failed ? ls_fail_memory(error) : LS_OK;
}
