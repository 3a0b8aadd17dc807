/* Bringing a block of both sides into a row, in one dtype. */
#include "compare/kernel/number.h"
#include "compare/scan.h"
#include "value/tensor.h"

ls_dtype ls_coarser_dtype(ls_dtype left, ls_dtype right) {
    const unsigned left_bits = ls_layout_of(left).fraction_bits;
    const unsigned right_bits = ls_layout_of(right).fraction_bits;
    return !left_bits || (right_bits && right_bits < left_bits) ? right : left;
}

/* The dtype in which two that differ, and are not both integers, are compared. */
static ls_dtype shared_float_dtype(ls_dtype reference, ls_dtype candidate, ls_test test) {
    const ls_layout left = ls_layout_of(reference), right = ls_layout_of(candidate);
    /* Units in the last place are those of the side that has fewer places. */
    const ls_dtype coarser = ls_coarser_dtype(reference, candidate);
    const bool wide = test == LS_TEST_ULP ? ls_needs_double(ls_layout_of(coarser))
                                          : ls_needs_double(left) || ls_needs_double(right);
    if (left.parts > 1 || right.parts > 1) return wide ? LS_C128 : LS_C64;
    if (test == LS_TEST_ULP) return coarser;
    return wide ? LS_F64 : LS_F32;
}

ls_block ls_block_for(ls_dtype reference, ls_dtype candidate, const ls_tolerance *tolerance) {
    const ls_layout left = ls_layout_of(reference), right = ls_layout_of(candidate);
    ls_block block = {.dtype = reference, .candidate_dtype = candidate};
    if (reference != candidate && (left.fraction_bits || right.fraction_bits)) {
        block.dtype = shared_float_dtype(reference, candidate, tolerance->test);
        block.candidate_dtype = block.dtype;
    } else if (reference != candidate) {
        if (reference != LS_U64) block.dtype = LS_I64;
        if (candidate != LS_U64) block.candidate_dtype = LS_I64;
    }
    block.tolerance = ls_tolerance_for(block.dtype, tolerance);
    return block;
}

ls_operand ls_operand_of(const ls_value *tensor) {
    return (ls_operand){ls_tensor_dtype(tensor),
                        ls_tensor_is_contiguous(tensor) ? ls_tensor_data(tensor) : NULL, tensor};
}

const unsigned char *ls_operand_fetch(unsigned char *room, const ls_operand *operand, size_t offset,
                                      size_t count) {
    const ls_layout layout = ls_layout_of(operand->dtype);
    if (operand->data) return operand->data + offset * layout.size * layout.parts;
    ls_tensor_gather(room, operand->tensor, offset, count);
    return room;
}

LS_ALWAYS_INLINE void convert_parts(unsigned char *out, ls_dtype to, const unsigned char *data,
                                    ls_dtype from, size_t count) {
    const ls_layout target = ls_layout_of(to), source = ls_layout_of(from);
    for (size_t i = 0; i < count; i++) {
        for (size_t part = 0; part < target.parts; part++, out += target.size) {
            const double number = ls_part_at(from, data, i, part);
            if (!target.fraction_bits)
                memcpy(out, &(uint64_t){ls_extended(source, ls_part_bits(source, data, i))},
                       target.size);
            else if (target.size == sizeof(double))
                memcpy(out, &number, target.size);
            else if (target.size == sizeof(float))
                memcpy(out, &(float){(float)number}, target.size);
            else
                ls_element_store(to, out, number);
        }
    }
}

/* The usual pairs each get a loop of their own. */
static void convert(unsigned char *out, ls_dtype to, const unsigned char *data, ls_dtype from,
                    size_t count) {
    if (from == LS_F16 && to == LS_F32)
        convert_parts(out, LS_F32, data, LS_F16, count);
    else if (from == LS_BF16 && to == LS_F32)
        convert_parts(out, LS_F32, data, LS_BF16, count);
    else if (from == LS_F32 && to == LS_F64)
        convert_parts(out, LS_F64, data, LS_F32, count);
    else
        convert_parts(out, to, data, from, count);
}

static const unsigned char *stage_side(unsigned char *room, ls_staging_area *stage, ls_dtype dtype,
                                       const ls_operand *operand, size_t offset, size_t count) {
    if (operand->dtype == dtype) return ls_operand_fetch(room, operand, offset, count);
    const unsigned char *data = ls_operand_fetch(stage->gathered, operand, offset, count);
    convert(room, dtype, data, operand->dtype, count);
    return room;
}

ls_block ls_stage_block(ls_staging_area *stage, const ls_scan_plan *plan, const ls_piece *piece,
                        size_t offset, size_t count) {
    const ls_operand *reference = &piece->reference, *candidate = &piece->candidate;
    const bool in_place =
        reference->data && candidate->data && reference->dtype == candidate->dtype;
    const size_t limit = in_place ? LS_BLOCK_LIMIT : LS_STAGE_BYTES / LS_ELEMENT_LIMIT;
    ls_block block = plan->block;
    block.count = count < limit ? count : limit;
    block.reference =
        stage_side(stage->reference, stage, block.dtype, reference, offset, block.count);
    block.candidate =
        stage_side(stage->candidate, stage, block.candidate_dtype, candidate, offset, block.count);
    return block;
}
