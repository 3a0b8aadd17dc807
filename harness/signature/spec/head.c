/* The words that lead an --arg. */
#include "signature/spec/spec.h"

#include "base/error.h"
#include "signature/contract/retype.h"
#include <string.h>

enum { MAX_HEAD_WORDS = 4 }; /* As in "out struct block y". */

void ls_spec_head_clear(ls_spec_head *head) {
    free(head->place);
    free(head->type);
}

static bool read_direction(ls_direction *out, const char *word) {
    for (ls_direction direction = LS_IN; direction <= LS_OUT; direction++) {
        if (strcmp(word, ls_direction_word(direction)) != 0) continue;
        *out = direction;
        return true;
    }
    return false;
}

/* Whether it can be nothing but a place. */
static bool is_named_place(const ls_signature *signature, const char *word) {
    size_t position = 0;
    ls_direction direction = LS_IN;
    ls_dtype dtype = LS_U8;
    return strchr(word, '.') ||
           (ls_signature_find(&position, signature, word) &&
            strcmp(signature->parameters[position].name, word) == 0 &&
            !read_direction(&direction, word) && !ls_dtype_from_word(&dtype, word));
}

static bool is_place(const ls_signature *signature, const char *word) {
    size_t position = 0;
    ls_direction direction = LS_IN;
    ls_dtype dtype = LS_U8;
    return ls_signature_find(&position, signature, word) ||
           (!read_direction(&direction, word) && !ls_dtype_from_word(&dtype, word) &&
            strcmp(word, "string") != 0);
}

/* A parameter may be called "pad" or "stride", so a clause is one that follows a place and has an
 * operand. */
static bool starts_clause(const char *cursor, const char *previous, const ls_signature *signature) {
    const char *start = NULL;
    const size_t length = ls_scan_name(&start, &cursor);
    LS_AUTO(char) *word = strndup(start, length);
    ls_clause clause = LS_CLAUSE_STEP;
    size_t position = 0;
    if (!word || !length) return false;
    /* A misspelt clause is best reported as one. */
    if (!ls_clause_from_word(&clause, word))
        return *cursor && !strchr("[=.-", *cursor) && is_named_place(signature, previous);
    if (!*cursor)
        return is_named_place(signature, previous) &&
               !ls_signature_find(&position, signature, word);
    if (*cursor == '=')
        return is_named_place(signature, previous) &&
               !ls_signature_find(&position, signature, word);
    return !strchr("[.", *cursor) && is_place(signature, previous);
}

static ls_status read_words(ls_words *words, const char **cursor, const ls_signature *signature,
                            ls_error *error) {
    for (bool goes_on = true; goes_on;) {
        LS_AUTO(char) *word = NULL;
        LS_TRY(ls_scan_place(&word, cursor, error));
        if (!word && !words->count)
            return ls_scan_expected(*cursor, "a parameter's name, as in x[n],", error);
        if (!word || words->count == MAX_HEAD_WORDS)
            return ls_scan_expected(*cursor, "[, = or a clause, as in x[n]=0..9 align 32,", error);
        ls_words_add(words, word);
        goes_on = **cursor && !strchr("[=", **cursor) && !starts_clause(*cursor, word, signature);
    }
    return words->failed ? ls_fail_memory(error) : LS_OK;
}

/* The last word is the place, so a parameter may be called "in" or "out". */
ls_status ls_spec_read_head(ls_spec_head *head, const char *spec, const ls_signature *signature,
                            ls_error *error) {
    LS_AUTO_WORDS words = {0};
    LS_AUTO_TEXT type = {0};
    head->rest = spec;
    LS_TRY(read_words(&words, &head->rest, signature, error));
    const char *const *word = ls_words_list(&words);
    for (; word[1]; word++) {
        if (!head->has_direction && read_direction(&head->direction, *word))
            head->has_direction = true;
        else
            ls_text_printf(&type, "%s%s", type.length ? " " : "", *word);
    }
    head->place = strdup(*word);
    if (type.length || type.failed) {
        head->type = ls_text_take(&type);
        if (!head->type) return ls_fail_memory(error);
    }
    return head->place ? LS_OK : ls_fail_memory(error);
}
