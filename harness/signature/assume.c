/* Lengths for the pointers that nobody described, from the names of the parameters. */
#include "base/error.h"
#include "signature/expr.h"
#include "signature/parameter.h"
#include <ctype.h>
#include <string.h>

enum { MAX_NAME = 128 };

static const char *const size_words[] = {"n",   "len", "length", "count", "cnt",   "size", "sz",
                                         "num", "nb",  "bytes",  "numel", "nmemb", "nel",  NULL};
/* After "n": nbytes, nitems. */
static const char *const counted_words[] = {
    "byte",  "bytes", "elem",    "elems",  "elements", "elts", "items", "values", "vals",
    "words", "taps",  "samples", "points", "pixels",   "rows", "cols",  "frames", NULL};
/* Before a size word with nothing between: buflen, srcsize. */
static const char *const size_endings[] = {"len", "length", "count", "size", NULL};
/* One dimension among several, which may or may not give a length. */
static const char *const axis_words[] = {"m", "rows", "cols", "columns", "dim", NULL};
static const char *const vague_words[] = {"width", "height", "channels", NULL};

typedef enum likeness {
    PLAIN_SIZE,     /* n, len */
    AXIS,           /* m, rows */
    QUALIFIED_SIZE, /* block_size, nbytes */
    POSSIBLE_SIZE,  /* Any other size_t. */
    NO_SIZE,
} likeness;

/* Lower case, without outer underscores, and with one at each step from lower to upper case. */
static void snake_case(char out[MAX_NAME], const char *name) {
    size_t length = 0;
    bool after_lower = false;
    for (name += strspn(name, "_"); *name && length + 2 < MAX_NAME; name++) {
        const unsigned char letter = (unsigned char)*name;
        if (after_lower && isupper(letter)) out[length++] = '_';
        after_lower = islower(letter);
        out[length++] = (char)tolower(letter);
    }
    while (length && out[length - 1] == '_') length--;
    out[length] = '\0';
}

static bool has_size_ending(const char *name) {
    const size_t length = strlen(name);
    for (const char *const *ending = size_endings; *ending; ending++)
        if (length >= strlen(*ending) && strcmp(name + length - strlen(*ending), *ending) == 0)
            return true;
    return false;
}

static bool is_size_name(char *name) {
    if (name[0] == 'n' && ls_list_contains(counted_words, name + 1)) return true;
    if (strncmp(name, "num", strlen("num")) == 0 && strcmp(name, "numerator") != 0) return true;
    if (has_size_ending(name)) return true;
    char *rest = NULL;
    for (char *word = strtok_r(name, "_0123456789", &rest); word;
         word = strtok_r(NULL, "_0123456789", &rest))
        if (ls_list_contains(size_words, word)) return true;
    return false;
}

static likeness likeness_of(const ls_signature *signature, size_t position) {
    const ls_parameter *parameter = &signature->parameters[position];
    const ls_type *type = parameter->type;
    if (!ls_type_is_integer(type) || type->dtype == LS_B8 || type->enumerators) return NO_SIZE;
    char name[MAX_NAME];
    snake_case(name, parameter->name);
    if (ls_list_contains(axis_words, name)) return AXIS;
    if (ls_list_contains(size_words, name)) return PLAIN_SIZE;
    const bool is_vague = ls_list_contains(vague_words, name);
    if (is_size_name(name)) return QUALIFIED_SIZE;
    if (is_vague || parameter->is_size_t || ls_signature_has_length_using(signature, position))
        return POSSIBLE_SIZE;
    return NO_SIZE;
}

static void squeeze(char out[MAX_NAME], const char *name) {
    size_t length = 0;
    for (; *name && length + 1 < MAX_NAME; name++)
        if (*name != '_') out[length++] = (char)tolower((unsigned char)*name);
    out[length] = '\0';
}

/* Whether the size is named after the pointer: src_len, nTaps, num_points. */
static bool is_named_after(const ls_parameter *size, const ls_parameter *pointer) {
    if (!ls_type_is_integer(size->type) || pointer->type->kind != LS_TYPE_POINTER) return false;
    char name[MAX_NAME], stem[MAX_NAME];
    squeeze(name, size->name);
    squeeze(stem, pointer->name);
    const size_t length = strlen(name), stem_length = strlen(stem);
    if (length <= stem_length) return false;
    if (strncmp(name, stem, stem_length) == 0 && ls_list_contains(size_words, name + stem_length))
        return true;
    if (strcmp(name + length - stem_length, stem) != 0) return false;
    name[length - stem_length] = '\0';
    return ls_list_contains(size_words, name);
}

/* Whether a size belongs to one pointer, so that the others are likely to have another. */
static bool is_taken(const ls_signature *signature, size_t size, likeness kind) {
    for (size_t i = 0; i < signature->count; i++) {
        const ls_parameter *pointer = &signature->parameters[i];
        size_t alone = 0;
        if (is_named_after(&signature->parameters[size], pointer)) return true;
        if (kind == AXIS && pointer->rank == 1 && !pointer->assumed &&
            ls_expr_is_parameter(pointer->dimensions[0], &alone) && alone == size)
            return true;
    }
    return false;
}

typedef struct size_list {
    size_t count;
    size_t items[LS_MAX_PARAMETERS];
} size_list;

/* The likeliest sizes for a pointer that none is named after. */
static void list_sizes(size_list *out, const ls_signature *signature) {
    size_list named = {0}, untaken = {0}, unqualified = {0}, possible = {0};
    for (size_t i = 0; i < signature->count; i++) {
        const likeness kind = likeness_of(signature, i);
        if (kind == POSSIBLE_SIZE) possible.items[possible.count++] = i;
        if (kind >= POSSIBLE_SIZE) continue;
        named.items[named.count++] = i;
        if (is_taken(signature, i, kind)) continue;
        untaken.items[untaken.count++] = i;
        if (kind != QUALIFIED_SIZE) unqualified.items[unqualified.count++] = i;
    }
    *out = named.count ? named : possible;
    if (untaken.count == 1)
        *out = untaken;
    else if (unqualified.count == 1 && likeness_of(signature, unqualified.items[0]) == PLAIN_SIZE)
        *out = unqualified;
}

const ls_parameter *ls_signature_only_size(const ls_signature *signature) {
    size_list sizes;
    list_sizes(&sizes, signature);
    return sizes.count == 1 ? &signature->parameters[sizes.items[0]] : NULL;
}

/* Text needs no length, so a weak likeness is not enough, as in hash(key, size_t buckets). */
static bool has_length_for_text(const ls_signature *signature) {
    for (size_t i = 0; i < signature->count; i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        const likeness kind = likeness_of(signature, i);
        const bool is_unnamed = strncmp(parameter->name, "arg", strlen("arg")) == 0;
        if (kind == PLAIN_SIZE || kind == QUALIFIED_SIZE || (parameter->is_size_t && is_unnamed))
            return true;
    }
    return false;
}

static bool lacks_length(const ls_parameter *parameter) {
    return parameter->type->kind == LS_TYPE_POINTER && !parameter->is_null &&
           (!parameter->rank || parameter->lacks_outer);
}

void ls_signature_assume_strings(ls_signature *signature) {
    if (has_length_for_text(signature)) return;
    for (size_t i = 0; i < signature->count; i++) {
        ls_parameter *parameter = &signature->parameters[i];
        if (parameter->type->kind != LS_TYPE_POINTER || parameter->rank ||
            parameter->unread_bound || !parameter->is_const ||
            !ls_type_is_spelled(parameter->type->element, "char"))
            continue;
        parameter->type->kind = LS_TYPE_STRING;
        parameter->assumed = true;
    }
}

static ls_status assume_length(ls_signature *signature, ls_parameter *pointer, const char *length,
                               ls_error *error) {
    ls_expr *dimension = NULL;
    LS_TRY(ls_expr_from_text(&dimension, length, signature, error));
    pointer->lacks_outer = false;
    pointer->assumed = true;
    return ls_parameter_insert_dimension(pointer, 0, dimension, error);
}

static ls_status assume_size(ls_signature *signature, ls_parameter *pointer, ls_parameter *size,
                             ls_error *error) {
    const size_t unit = pointer->type->element->size;
    if (unit <= 1 || !strcasestr(size->name, "byte"))
        return assume_length(signature, pointer, size->name, error);
    /* A count of bytes covers whole elements, unless its domain says otherwise. */
    if (!size->range_count && unit > size->multiple) size->multiple = unit;
    LS_AUTO(char) *length = size->range_count
                                ? ls_format("(%s+%zu)/%zu", size->name, unit - 1, unit)
                                : ls_format("%s/%zu", size->name, unit);
    return length ? assume_length(signature, pointer, length, error) : ls_fail_memory(error);
}

/* As for frexp() and sincos(): it is written to, it is not raw memory or text, and no integer
 * could be its length. */
static bool is_lone_result(const ls_signature *signature, const ls_parameter *pointer) {
    for (size_t i = 0; i < signature->count; i++)
        if (ls_type_is_integer(signature->parameters[i].type)) return false;
    const ls_type *element = pointer->type->element;
    if (element->kind == LS_TYPE_VECTOR || pointer->has_rows) return true;
    return !pointer->is_const && (element->size > 1 || element->dtype == LS_B8);
}

/* As Fortran passes one: `const int *n`. */
static bool is_size_by_address(const ls_parameter *parameter) {
    char name[MAX_NAME];
    snake_case(name, parameter->name);
    return parameter->type->kind == LS_TYPE_POINTER &&
           ls_type_is_integer(parameter->type->element) &&
           (ls_list_contains(size_words, name) || ls_list_contains(axis_words, name));
}

static void add_example_length(ls_text *text, const ls_signature *signature,
                               const ls_parameter *pointer, const size_list *sizes) {
    const ls_parameter *by_address = NULL;
    for (size_t i = signature->count; i-- > 0;)
        if (is_size_by_address(&signature->parameters[i])) by_address = &signature->parameters[i];
    if (is_size_by_address(pointer))
        ls_text_add(text, "1");
    else if (sizes->count)
        ls_text_add(text, signature->parameters[sizes->items[0]].name);
    else
        ls_text_printf(text, "%s%s", by_address ? "*" : "",
                       by_address ? by_address->name : "LENGTH");
}

/* Adds why a pointer's length is unknown to `causes`, and the option that gives it to `options`. */
static void explain(ls_text *causes, ls_text *options, const ls_signature *signature,
                    const ls_parameter *pointer, const size_list *sizes) {
    ls_text_printf(causes, "%s%s", causes->length ? ", " : "", pointer->name);
    if (pointer->unread_bound)
        ls_text_printf(causes, " (its bound %s is not made of parameters and numbers)",
                       pointer->unread_bound);
    const bool is_text = !sizes->count && ls_type_is_spelled(pointer->type->element, "char");
    ls_text_printf(options, " --arg '%s%s[", pointer->direction == LS_OUT ? "out " : "",
                   pointer->name);
    add_example_length(options, signature, pointer, sizes);
    ls_text_add(options, "]'");
    if (is_text) ls_text_printf(options, " (or --arg 'string %s')", pointer->name);
}

static ls_status fail_unknown_lengths(const ls_signature *signature, const size_list *sizes,
                                      ls_error *error) {
    LS_AUTO_TEXT causes = {0};
    LS_AUTO_TEXT options = {0};
    for (size_t i = 0; i < signature->count; i++) {
        const ls_parameter *pointer = &signature->parameters[i];
        if (lacks_length(pointer) && !pointer->assumed)
            explain(&causes, &options, signature, pointer, sizes);
    }
    if (!causes.length) return causes.failed ? ls_fail_memory(error) : LS_OK;
    if (!sizes->count) ls_text_add(&causes, ", as no parameter looks like a size");
    for (size_t i = 0; sizes->count > 1 && i < sizes->count; i++)
        ls_text_printf(&causes, "%s%s", i ? ", " : ", as there are several sizes: ",
                       signature->parameters[sizes->items[i]].name);
    return ls_fail(error, LS_E_SIGNATURE,
                   "cannot tell the length of %s. Add%s, with the true length in the brackets: a "
                   "number, or an expression over integer parameters",
                   ls_text_string(&causes), ls_text_string(&options));
}

static ls_status assume_pointer(ls_signature *signature, ls_parameter *pointer,
                                const size_list *sizes, ls_error *error) {
    for (size_t i = 0; i < signature->count; i++)
        if (is_named_after(&signature->parameters[i], pointer))
            return assume_size(signature, pointer, &signature->parameters[i], error);
    if (pointer->type->element->kind == LS_TYPE_STRUCT && !pointer->has_rows) {
        pointer->assumed = true;
        return LS_OK;
    }
    if (sizes->count == 1)
        return assume_size(signature, pointer, &signature->parameters[sizes->items[0]], error);
    return is_lone_result(signature, pointer) ? assume_length(signature, pointer, "1", error)
                                              : LS_OK;
}

ls_status ls_signature_assume(ls_signature *signature, ls_error *error) {
    size_list sizes;
    list_sizes(&sizes, signature);
    for (size_t i = 0; i < signature->count; i++) {
        ls_parameter *pointer = &signature->parameters[i];
        if (lacks_length(pointer) && !pointer->unread_bound)
            LS_TRY(assume_pointer(signature, pointer, &sizes, error));
    }
    return fail_unknown_lengths(signature, &sizes, error);
}
