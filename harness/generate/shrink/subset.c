#include "generate/shrink/subset.h"

#include "base/error.h"
#include "base/memory.h"
#include <string.h>

/* Each way to break up all the known subsets takes one test, and there can be very many. */
enum { MOST_DEAD_ENDS = 64 };

char *ls_subset_new(size_t count, char state) {
    char *set = calloc(count + 1, 1);
    return set ? memset(set, state, count) : NULL;
}

bool ls_subset_is_empty(const char *set) { return !strchr(set, LS_MEMBER); }

static ls_status shrink_range(char *set, size_t start, size_t count, ls_subset_test test,
                              ls_error *error) {
    if (!memchr(set + start, LS_MEMBER, count)) return LS_OK;
    LS_AUTO(char) *smaller = strdup(set);
    if (!smaller) return ls_fail_memory(error);
    memset(smaller + start, LS_ABSENT, count);
    bool holds = false;
    LS_TRY(test.run(&holds, smaller, test.user, error));
    if (holds) memset(set + start, LS_ABSENT, count);
    if (holds || count == 1) return LS_OK;
    LS_TRY(shrink_range(set, start, count / 2, test, error));
    return shrink_range(set, start + count / 2, count - count / 2, test, error);
}

ls_status ls_subset_shrink(char *set, ls_subset_test test, ls_error *error) {
    return shrink_range(set, 0, strlen(set), test, error);
}

typedef struct exploration {
    ls_subset_test test;
    ls_words *found;
    size_t dead_ends;
} exploration;

static bool is_within(const char *part, const char *whole) {
    for (size_t i = 0; part[i]; i++)
        if (part[i] == LS_MEMBER && whole[i] != LS_MEMBER) return false;
    return true;
}

/* Leaves `*out` NULL if the pool does not hold. */
static ls_status find_within(const char **out, exploration *e, const char *pool, ls_error *error) {
    for (size_t i = 0; i < e->found->count && !*out; i++)
        if (is_within(e->found->items[i], pool)) *out = e->found->items[i];
    if (*out) return LS_OK;
    bool holds = e->found->count == 0;
    if (!holds) LS_TRY(e->test.run(&holds, pool, e->test.user, error));
    if (!holds) return LS_OK;
    ls_words_add(e->found, pool);
    if (e->found->failed) return ls_fail_memory(error);
    char *least = e->found->items[e->found->count - 1];
    *out = least;
    return ls_subset_shrink(least, e->test, error);
}

/* Any other least subset lacks some member of a known one. */
static ls_status explore(exploration *e, char *pool, ls_error *error) {
    const char *least = NULL;
    LS_TRY(find_within(&least, e, pool, error));
    e->dead_ends += !least;
    for (size_t i = 0; least && least[i] && e->dead_ends < MOST_DEAD_ENDS; i++) {
        if (least[i] != LS_MEMBER) continue;
        pool[i] = LS_ABSENT;
        LS_TRY(explore(e, pool, error));
        pool[i] = LS_MEMBER;
    }
    return LS_OK;
}

ls_status ls_subset_find_all(ls_words *out, bool *is_cut_short, const char *set,
                             ls_subset_test test, ls_error *error) {
    LS_AUTO(char) *pool = strdup(set);
    if (!pool) return ls_fail_memory(error);
    LS_AUTO_WORDS found = {0};
    exploration e = {.test = test, .found = &found};
    LS_TRY(explore(&e, pool, error));
    *is_cut_short |= e.dead_ends >= MOST_DEAD_ENDS;
    ls_words_add_all(out, ls_words_list(&found));
    return out->failed ? ls_fail_memory(error) : LS_OK;
}
