/* Finding a function in a unit, and naming the likeliest ones when it is not there. */
#include "base/error.h"
#include "signature/unit.h"
#include <string.h>

enum { MAX_NAMES_SHOWN = 30, MAX_COMPARED_LETTERS = 64, MAX_SLIPS = 2 };

typedef struct suggestion {
    const char *name;
    size_t distance;
} suggestion;

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static size_t edit_distance(const char *left, const char *right) {
    const size_t length = strnlen(right, MAX_COMPARED_LETTERS);
    size_t row[MAX_COMPARED_LETTERS + 1];
    for (size_t j = 0; j <= length; j++) row[j] = j;
    for (size_t i = 0; left[i] && i < MAX_COMPARED_LETTERS; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replaced = diagonal + (left[i] != right[j - 1]);
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static int nearest_first(const void *left, const void *right) {
    const suggestion *a = left, *b = right;
    if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
    return strcmp(a->name, b->name);
}

static ls_status fail_missing(const ls_unit *unit, const char *name, ls_error *error) {
    /* A source file's own functions are meant, rather than all that its includes declare. */
    bool has_definitions = false;
    for (size_t i = 0; i < unit->function_count; i++)
        has_definitions |= unit->functions[i].is_defined;
    const size_t total = unit->function_count + (has_definitions ? 0 : unit->other_names.count);
    if (!total)
        return ls_fail(error, LS_E_SIGNATURE, "there is no function %s, or any other", name);

    suggestion *suggestions = calloc(total, sizeof *suggestions);
    if (!suggestions) return ls_fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        const bool is_declared = i < unit->function_count;
        const char *other = is_declared ? unit->functions[i].name
                                        : unit->other_names.items[i - unit->function_count];
        const size_t distance = edit_distance(name, other);
        if (!has_definitions || unit->functions[i].is_defined || distance <= MAX_SLIPS)
            suggestions[count++] = (suggestion){other, distance};
    }
    qsort(suggestions, count, sizeof *suggestions, nearest_first);
    LS_AUTO_TEXT names = {0};
    for (size_t i = 0; i < least(count, MAX_NAMES_SHOWN); i++)
        ls_text_printf(&names, "%s%s", i ? ", " : "", suggestions[i].name);
    if (count > MAX_NAMES_SHOWN) ls_text_printf(&names, " and %zu more", count - MAX_NAMES_SHOWN);
    if (has_definitions && suggestions->distance > MAX_SLIPS)
        ls_text_add(&names,
                    ". If an #if hides it, add the -D or the compiler's flag that it asks for");
    free(suggestions);
    return ls_fail(error, LS_E_SIGNATURE, "there is no function %s; those that exist are %s", name,
                   ls_text_string(&names));
}

/* What follows `start` in `name`, spaces aside; NULL if it does not start so. */
static const char *after_name(const char *name, const char *start) {
    for (;; name++, start++) {
        name += strspn(name, " ");
        start += strspn(start, " ");
        if (!*start) return name;
        if (*name != *start) return NULL;
    }
}

static bool has_overloads(const ls_unit *unit, const char *name) {
    for (size_t i = 0; i < unit->function_count; i++) {
        const char *rest = after_name(unit->functions[i].name, name);
        if (rest && *rest == '(') return true;
    }
    return false;
}

static ls_status fail_ambiguous(const ls_unit *unit, const char *name, ls_error *error) {
    LS_AUTO_TEXT forms = {0};
    for (size_t i = 0; i < unit->function_count; i++) {
        const char *rest = after_name(unit->functions[i].name, name);
        if (rest && *rest == '(') ls_text_printf(&forms, "\n%s", unit->functions[i].name);
    }
    return ls_fail(error, LS_E_SIGNATURE,
                   "%s is ambiguous, since it is overloaded. Name one of these forms, in quotes:%s",
                   name, ls_text_string(&forms));
}

ls_status ls_unit_function(const ls_function **out, const ls_unit *unit, const char *name,
                           ls_error *error) {
    *out = NULL;
    for (size_t i = 0; i < unit->function_count; i++) {
        const char *own = unit->functions[i].name;
        const char *rest = strchr(name, '(') ? after_name(own, name) : NULL;
        if (rest ? *rest : strcmp(own, name) != 0) continue;
        *out = &unit->functions[i];
        return LS_OK;
    }
    if (has_overloads(unit, name)) return fail_ambiguous(unit, name, error);
    return fail_missing(unit, name, error);
}
