/* A row-major piece of a column-major array lies scattered over the whole file. It is collected as
 * a few blocks, each in one pass from front to back, so that pages can be dropped on the way. */
#include "format/array/array.h"

#include <string.h>
#include <sys/param.h>

enum { DROP_EVERY = 2 << 20 };

typedef struct gatherer {
    const ls_array *array;
    size_t size;                     /* Of an element. The steps are in bytes: */
    size_t step[LS_MAX_FILE_RANK];   /* in the file, */
    size_t output[LS_MAX_FILE_RANK]; /* and in the output. */
    /* The block: `length` indexes of this axis, one of each before it, and all of those after. */
    size_t axis, length;
    size_t dropped; /* An offset in the file. */
} gatherer;

static inline void scatter(char *out, size_t out_step, const char *in, size_t in_step, size_t count,
                           size_t size) {
    for (size_t i = 0; i < count; i++) memcpy(out + i * out_step, in + i * in_step, size);
}

/* Copies at most DROP_EVERY bytes of the file. A constant size turns each copy into one move. */
static void copy_run(gatherer *walk, char *out, size_t offset, size_t count) {
    const size_t out_step = walk->output[walk->axis], step = walk->step[walk->axis];
    const char *in = walk->array->mapping->bytes.data + offset;
    if (offset - walk->dropped >= DROP_EVERY) {
        ls_mapping_drop(walk->array->mapping, walk->dropped, offset - walk->dropped);
        walk->dropped = offset;
    }
    switch (walk->size) {
    case sizeof(float): scatter(out, out_step, in, step, count, sizeof(float)); break;
    case sizeof(double): scatter(out, out_step, in, step, count, sizeof(double)); break;
    default: scatter(out, out_step, in, step, count, walk->size); break;
    }
}

static void copy_axis(gatherer *walk, size_t axis, char *out, size_t offset) {
    if (axis > walk->axis) {
        for (size_t i = 0; i < (size_t)walk->array->shape[axis]; i++)
            copy_axis(walk, axis - 1, out + i * walk->output[axis], offset + i * walk->step[axis]);
        return;
    }
    const size_t run = MAX(DROP_EVERY / walk->step[axis], 1);
    for (size_t i = 0; i < walk->length; i += run)
        copy_run(walk, out + i * walk->output[axis], offset + i * walk->step[axis],
                 MIN(run, walk->length - i));
}

/* Copies the largest block that starts `start` bytes into row-major order and fits in `room`
 * bytes. Returns its size. */
static size_t copy_block(gatherer *walk, char *out, size_t start, size_t room) {
    const ls_array *array = walk->array;
    size_t offset = array->offset;
    for (walk->axis = 0;; walk->axis++) {
        const size_t slice = walk->output[walk->axis], index = start / slice;
        offset += index * walk->step[walk->axis];
        start %= slice;
        walk->length = MIN(room / slice, (size_t)array->shape[walk->axis] - index);
        if ((start == 0 && walk->length) || walk->axis + 1 >= array->rank) break;
    }
    walk->dropped = offset;
    copy_axis(walk, array->rank - 1, out, offset);
    ls_mapping_drop(array->mapping, walk->dropped,
                    array->offset + ls_array_bytes(array) - walk->dropped);
    return walk->length * walk->output[walk->axis];
}

void ls_array_gather(void *out, const ls_array *array, size_t position, size_t count) {
    if (array->rank < 2) return; /* ls_array_measure() leaves no such array column-major. */
    gatherer walk = {.array = array, .size = ls_dtype_size(array->dtype)};
    size_t before = walk.size, after = ls_array_bytes(array);
    for (size_t axis = 0; axis < array->rank; axis++) {
        walk.step[axis] = before;
        before *= (size_t)array->shape[axis];
        walk.output[axis] = after /= (size_t)array->shape[axis];
    }
    const size_t start = position * walk.size, length = count * walk.size;
    for (size_t done = 0; done < length;)
        done += copy_block(&walk, (char *)out + done, start + done, length - done);
}
