#include "suite/reduce/witness.h"

#include "base/error.h"
#include "signature/type.h"
#include "suite/emit/literal.h"
#include "value/tensor.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_ON_STACK = 1 << 16 };

static ls_status refuse(const ls_type *type, ls_error *error) {
    return ls_fail(error, LS_E_SIGNATURE,
                   "cannot write a value of type %s into a main(): write a program that makes the "
                   "call, and reduce that",
                   type->spelling);
}

static void add_number(ls_text *text, ls_dtype dtype, const void *element) {
    const double number = ls_element_load(dtype, element);
    if (!ls_dtype_is_float(dtype) && dtype != LS_B8) {
        ls_text_add_element(text, dtype, element);
        /* Without the suffix, the largest and least 64-bit numbers would have no type. */
        if (ls_dtype_size(dtype) == sizeof(uint64_t)) ls_text_add(text, "ull");
    } else if (isfinite(number)) {
        ls_text_printf(text, dtype == LS_B8 ? "%g" : "%a", number);
    } else {
        ls_text_add(text, isnan(number) ? "0.0 / 0" : number < 0 ? "-1.0 / 0" : "1.0 / 0");
    }
}

/* Braces may be left out of an initializer, so arrays of any rank are flat. */
static ls_status add_items(ls_text *text, const ls_value *value, const ls_type *type,
                           ls_error *error) {
    const ls_kind kind = ls_value_kind(value);
    const ls_type *leaf = ls_type_leaf(type);
    if (kind == LS_TENSOR && !ls_dtype_is_complex(ls_tensor_dtype(value))) {
        for (size_t i = 0; i < ls_tensor_count(value); i++) {
            add_number(text, ls_tensor_dtype(value), ls_tensor_element(value, i));
            ls_text_add(text, ", ");
        }
    } else if (kind == LS_INT || kind == LS_BOOL) {
        if (ls_int_is_negative(value))
            ls_text_printf(text, "%" PRId64 " - 1, ", ls_as_int(value) + 1);
        else
            ls_text_printf(text, "%" PRIu64 "u, ",
                           kind == LS_BOOL ? ls_as_bool(value) : ls_as_uint(value));
    } else if (kind == LS_LIST) {
        for (size_t i = 0; i < ls_length(value); i++)
            LS_TRY(add_items(text, ls_item(value, i), leaf, error));
    } else if (kind == LS_DICT && leaf->kind == LS_TYPE_STRUCT) {
        for (size_t i = 0; i < leaf->count; i++) {
            const ls_type *member = leaf->members[i].type;
            if (member->kind == LS_TYPE_POINTER) return refuse(leaf, error);
            LS_TRY(add_items(text, ls_field(value, leaf->members[i].name), member, error));
        }
    } else {
        return refuse(type, error);
    }
    return LS_OK;
}

/* Prints what the C expression `place` holds. */
static ls_status add_printing(ls_text *text, const char *place, const ls_type *type, size_t count,
                              unsigned depth, ls_error *error) {
    if (!place) return ls_fail_memory(error);
    if (type->kind == LS_TYPE_NUMBER && !ls_dtype_is_complex(type->dtype)) {
        ls_text_printf(text,
                       ls_dtype_is_float(type->dtype) ? "printf(\"%%.17g\\n\", (double)%s);\n"
                                                      : "printf(\"%%lld\\n\", (long long)%s);\n",
                       place);
    } else if (type->kind == LS_TYPE_STRUCT) {
        for (size_t i = 0; i < type->count; i++) {
            const ls_member *member = &type->members[i];
            LS_AUTO(char) *field = ls_format("%s.%s", place, member->name);
            LS_TRY(add_printing(text, field, member->type, member->type->count, depth, error));
        }
    } else if (type->element) {
        LS_AUTO(char) *element = ls_format("%s[lockstep_%u]", place, depth);
        ls_text_printf(text, "for (int lockstep_%u = 0; lockstep_%u < %zu; lockstep_%u++) {\n",
                       depth, depth, count, depth);
        LS_TRY(add_printing(text, element, type->element, type->element->count, depth + 1, error));
        ls_text_add(text, "}\n");
    } else {
        return refuse(type, error);
    }
    return LS_OK;
}

static size_t count_bytes(const ls_value *value, const ls_type *leaf) {
    if (ls_value_kind(value) == LS_TENSOR) return ls_tensor_size(value);
    if (ls_value_kind(value) != LS_LIST) return leaf->size;
    return ls_length(value) ? ls_length(value) * count_bytes(ls_item(value, 0), leaf) : 0;
}

/* What the parts of one call's block are gathered in. */
typedef struct block {
    ls_text *declarations, arguments, printing;
} block;

static void clear_block(block *parts) {
    ls_text_clear(&parts->arguments);
    ls_text_clear(&parts->printing);
}

static ls_status add_argument(block *parts, const ls_parameter *parameter, const ls_value *value,
                              const char *name, ls_error *error) {
    const ls_type *type = parameter->type;
    ls_text *text = parts->declarations;
    if (type->kind == LS_TYPE_STRING) {
        ls_text_printf(text, "static char %s[] = ", name);
        ls_text_add_c_string(text, ls_as_string(value), ls_length(value));
        ls_text_add(text, ";\n");
        return LS_OK;
    }
    if (type->indirections || type->is_retyped) return refuse(type, error);
    const bool is_buffer = type->kind == LS_TYPE_POINTER;
    const ls_type *element = is_buffer ? type->element : type;
    const size_t count = count_bytes(value, ls_type_leaf(type)) / element->size;
    /* Some compilers take no NaN or infinity in the initializer of a static variable. */
    ls_text_printf(text, "%s__typeof__(%s) %s",
                   count * element->size > MOST_ON_STACK ? "static " : "", element->spelling, name);
    if (is_buffer) ls_text_printf(text, "[%zu]", count ? count : 1);
    ls_text_add(text, count ? " = {" : " = {0");
    LS_TRY(add_items(text, value, type, error));
    /* tcc takes no comma after a scalar's value. */
    if (count && !text->failed) ls_text_truncate(text, text->length - strlen(", "));
    ls_text_add(text, "};\n");
    return parameter->direction == LS_IN
               ? LS_OK
               : add_printing(&parts->printing, name, type, count, 0, error);
}

static ls_status add_call(ls_text *text, const ls_signature *signature, const ls_value *call,
                          bool is_cxx, ls_error *error) {
    __attribute__((cleanup(clear_block))) block parts = {.declarations = text};
    ls_text_add(text, "{\n");
    for (size_t i = 0, other; i < signature->count; i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        const ls_value *value = ls_item(ls_call_args(call), i);
        LS_AUTO(char) *name = ls_format("lockstep_%s", parameter->name);
        if (!name) return ls_fail_memory(error);
        if (ls_call_aliases(&other, call, i) && other < i)
            ls_text_printf(text, "void *%s = (void *)lockstep_%s;\n", name,
                           signature->parameters[other].name);
        else
            LS_TRY(add_argument(&parts, parameter, value, name, error));
        ls_text_printf(&parts.arguments, "%s%s%s", i ? ", " : "",
                       parameter->type->kind == LS_TYPE_POINTER && !is_cxx ? "(void *)" : "", name);
    }
    const ls_type *result = signature->result;
    const bool returns = result && result->kind != LS_TYPE_VOID;
    if (returns && result->kind != LS_TYPE_STRING && result->element &&
        result->kind != LS_TYPE_VECTOR)
        return refuse(result, error);
    const char *arguments = ls_text_string(&parts.arguments);
    if (returns)
        ls_text_printf(text, "__typeof__(lockstep_call(%s)) lockstep_result = ", arguments);
    ls_text_printf(text, "lockstep_call(%s);\n", arguments);
    if (returns && result->kind == LS_TYPE_STRING)
        ls_text_add(text, "printf(\"%s\\n\", lockstep_result ? lockstep_result : \"\");\n");
    else if (returns)
        LS_TRY(add_printing(text, "lockstep_result", result, result->count, 0, error));
    ls_text_printf(text, "%s}\n", ls_text_string(&parts.printing));
    return parts.arguments.failed || parts.printing.failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_text_add_witness(ls_text *text, const char *source, const char *function,
                              const ls_signature *signature, const ls_result *failure, bool is_cxx,
                              ls_error *error) {
    /* Through a volatile pointer, the function is compiled as the check had it: by itself. */
    ls_text_printf(text,
                   "#define main lockstep_former_main\n%s\n#undef main\n"
                   "%sint printf(const char *, ...);\n__typeof__(%s) *volatile lockstep_call = "
                   "%s;\nint main(void) {\n",
                   source, is_cxx ? "extern \"C\" " : "", function, function);
    for (size_t i = 0; i < ls_length(failure->calls); i++)
        LS_TRY(add_call(text, signature, ls_item(failure->calls, i), is_cxx, error));
    const ls_mismatch *first = ls_diff_at(failure->diff, 0);
    if (first && first->kind == LS_MISMATCH_GLOBAL) {
        const int length = (int)strcspn(first->at, "[.");
        ls_text_printf(text,
                       "for (unsigned lockstep_0 = 0; lockstep_0 < sizeof %.*s; "
                       "lockstep_0++)\nprintf(\"%%d\\n\", ((const char *)&%.*s)[lockstep_0]);\n",
                       length, first->at, length, first->at);
    }
    ls_text_add(text, "return 0;\n}\n");
    return text->failed ? ls_fail_memory(error) : LS_OK;
}
