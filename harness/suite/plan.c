#include "suite/plan.h"

#include "base/error.h"
#include "base/file.h"
#include "suite/side/family.h"
#include "value/value.h"
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static void clear_check(ls_planned *check) {
    free(check->name);
    free(check->group);
    free(check->file);
    free(check->problem);
    ls_words_clear(&check->unused_filters);
    ls_job_free(check->job);
}

void ls_plan_keep(ls_plan *plan, bool (*keeps)(const ls_planned *check, const void *context),
                  const void *context) {
    size_t kept = 0;
    for (size_t i = 0; i < plan->count; i++) {
        if (keeps(&plan->checks[i], context))
            plan->checks[kept++] = plan->checks[i];
        else
            clear_check(&plan->checks[i]);
    }
    plan->count = kept;
}

void ls_plan_clear(ls_plan *plan) {
    for (size_t i = 0; i < plan->count; i++) clear_check(&plan->checks[i]);
    free(plan->checks);
    ls_value_free(plan->names);
    *plan = (ls_plan){0};
}

/* Takes `wanted`, which may be NULL, and gives it back on one line, with "#2" and so on after a
 * name that is in use; or NULL. */
static char *claim_name(ls_plan *plan, char *wanted) {
    LS_AUTO(char) *name = wanted;
    if (!plan->names) plan->names = ls_container(LS_DICT, 0, NULL);
    if (!name || !plan->names) return NULL;
    for (char *c = name; *c; c++)
        if (iscntrl((unsigned char)*c)) *c = '?';
    const int64_t uses = ls_as_int(ls_field(plan->names, name)) + 1;
    if (ls_put_field(plan->names, name, ls_int(uses)) != LS_OK) return NULL;
    return uses == 1 ? LS_TAKE(name) : claim_name(plan, ls_format("%s#%" PRId64, name, uses));
}

/* The new check belongs to the plan, even after a failure. */
static ls_status add_check(ls_planned **out, ls_plan *plan, const ls_origin *origin,
                           const char *name, const ls_job *job, ls_error *error) {
    if (!name || !LS_GROW(plan->checks, plan->capacity, plan->count + 1))
        return ls_fail_memory(error);
    ls_planned *check = *out = &plan->checks[plan->count++];
    *check = (ls_planned){.line = origin->line, .file_hash = origin->file_hash};
    if (!ls_copy_string(&check->name, name) || !ls_copy_string(&check->file, origin->file))
        return ls_fail_memory(error);
    return job ? ls_job_copy(&check->job, job, error) : LS_OK;
}

ls_status ls_plan_add_problem(ls_plan *plan, const ls_origin *origin, const ls_job *job,
                              const char *problem, ls_error *error) {
    const char *label = origin->label ? origin->label : "check";
    LS_AUTO(char) *name =
        claim_name(plan, origin->line ? ls_format("%s:%zu", label, origin->line) : strdup(label));
    ls_planned *check;
    LS_TRY(add_check(&check, plan, origin, name, job, error));
    check->problem = origin->line ? ls_format("%s:%zu: %s", origin->file, origin->line, problem)
                                  : strdup(problem);
    return check->problem ? LS_OK : ls_fail_memory(error);
}

/* One job on its way to becoming checks. */
typedef struct expansion {
    ls_plan *plan;
    const ls_origin *origin;
    const ls_job *whole; /* With every candidate and compiler. */
    ls_job *one;         /* With the candidate and the function whose turn it is. */
    ls_cache *cache;
    bool has_many_files; /* The candidate's file is one that a pattern matched. */
} expansion;

/* "sum.c:sum_avx2". The candidate's own file is named where nothing else tells checks apart. */
static char *wanted_name(const expansion *e, const ls_side_spec *candidate, const char *function) {
    if (ls_job_has(e->whole, LS_OPT_NAME)) return strdup(ls_job_text(e->whole, LS_OPT_NAME));
    const char *label = e->origin->label, *target = ls_file_basename(candidate->target);
    const bool is_elsewhere = !label || strcmp(ls_file_basename(label), target) != 0;
    ls_text name = {0};
    if (label) ls_text_add(&name, label);
    const bool has_rivals = e->has_many_files || ls_job_count(e->whole, LS_OPT_CAND) > 1;
    if (is_elsewhere && (has_rivals || (!candidate->follows_file && (!label || !function))))
        ls_text_printf(&name, "%s%s", label ? ":" : "", *target ? target : candidate->target);
    if (function) ls_text_printf(&name, ":%s", function);
    return ls_text_take(&name);
}

static ls_status add_compilers(const expansion *e, const ls_side_spec *candidate,
                               const char *function, ls_error *error) {
    LS_AUTO(char) *name = claim_name(e->plan, wanted_name(e, candidate, function));
    if (!name) return ls_fail_memory(error);
    ls_planned *check;
    if (ls_job_count(e->whole, LS_OPT_CAND_CC) <= 1)
        return add_check(&check, e->plan, e->origin, name, e->one, error);
    LS_EACH_SETTING(compiler, e->whole, LS_OPT_CAND_CC) {
        LS_AUTO(char) *build = claim_name(e->plan, ls_format("%s (%s)", name, compiler->value));
        LS_TRY(add_check(&check, e->plan, e->origin, build, e->one, error));
        LS_TRY(ls_job_replace(check->job, compiler->id, compiler->value, compiler->folder, error));
        if (!ls_copy_string(&check->group, name)) return ls_fail_memory(error);
    }
    return LS_OK;
}

/* Puts each member's name where the pattern was written. */
static ls_status add_family(const expansion *e, const ls_sides *sides, ls_error *error) {
    LS_AUTO_WORDS members = {0};
    LS_TRY(ls_sides_family(&members, sides, e->one, e->cache, error));
    const char *pattern = sides->candidate.function;
    const ls_setting *given = ls_job_last(e->one, LS_OPT_CAND);
    const bool is_in_cand = given && strstr(given->value, pattern);
    const int kept = is_in_cand ? (int)(strlen(given->value) - strlen(pattern)) : 0;
    for (size_t i = 0; i < members.count; i++) {
        LS_AUTO(ls_job) *one = NULL;
        LS_TRY(ls_job_copy(&one, e->one, error));
        LS_AUTO(char) *named =
            ls_format("%.*s%s", kept, kept ? given->value : "", members.items[i]);
        if (!named) return ls_fail_memory(error);
        LS_TRY(ls_job_replace(one, is_in_cand ? LS_OPT_CAND : LS_OPT_FN, named,
                              is_in_cand ? given->folder : NULL, error));
        expansion member = *e;
        member.one = one;
        LS_TRY(add_compilers(&member, &sides->candidate, members.items[i], error));
    }
    return LS_OK;
}

static ls_status add_functions(const expansion *e, ls_error *error);

/* A file in which a pattern finds nothing is for another machine, or holds other kernels. */
static ls_status add_files(const expansion *e, const ls_side_spec *candidate,
                           const ls_setting *given, ls_error *error) {
    LS_AUTO_WORDS files = {0};
    LS_TRY(ls_side_files(&files, candidate, error));
    const size_t before = e->plan->count;
    for (size_t i = 0; i < files.count; i++) {
        LS_AUTO(ls_job) *one = NULL;
        LS_TRY(ls_job_copy(&one, e->one, error));
        LS_AUTO(char) *named =
            ls_format("%s%s", files.items[i], given->value + strlen(candidate->target));
        if (!named) return ls_fail_memory(error);
        LS_TRY(ls_job_replace(one, LS_OPT_CAND, named, given->folder, error));
        const expansion member = {e->plan, e->origin, e->whole, one, e->cache, true};
        ls_error problem;
        const ls_status status = add_functions(&member, &problem);
        if (status == LS_E_MEMORY) return ls_fail_memory(error);
        if (status != LS_OK && !(status == LS_E_EMPTY && ls_is_pattern(candidate->function)))
            LS_TRY(ls_plan_add_problem(e->plan, e->origin, one, problem.message, error));
    }
    if (e->plan->count > before) return LS_OK;
    return ls_fail(error, LS_E_EMPTY, "no file that matches %s defines a candidate for %s",
                   candidate->target, candidate->function ? candidate->function : "the reference");
}

static ls_status add_functions(const expansion *e, ls_error *error) {
    LS_AUTO_SIDES sides = {0};
    LS_TRY(ls_sides_read(&sides, e->one, error));
    LS_TRY(ls_sides_require_two(&sides, e->one, error));
    const ls_side_spec *candidate = &sides.candidate;
    const char *reference = sides.reference.function;
    if (ls_is_pattern(reference) &&
        (!candidate->function || strcmp(reference, candidate->function) != 0))
        return ls_fail(error, LS_E_ARGUMENT,
                       "the reference is one function, and no pattern like %s", reference);
    const ls_setting *given = ls_job_last(e->one, LS_OPT_CAND);
    if (given && !e->has_many_files && ls_side_names_files(candidate) &&
        ls_starts_with(given->value, candidate->target))
        return add_files(e, candidate, given, error);
    if (ls_is_pattern(candidate->function)) return add_family(e, &sides, error);
    if (e->has_many_files && ls_sides_are_one_source(&sides)) return LS_OK;
    if (candidate->function) return add_compilers(e, candidate, candidate->function, error);
    if (ls_job_has(e->one, LS_OPT_BACKWARD))
        return ls_fail(error, LS_E_ARGUMENT,
                       "--backward needs the forward function: add --fn NAME");

    LS_AUTO(ls_value) *functions = NULL;
    LS_TRY(ls_sides_functions(&functions, &sides, e->one, e->cache, error));
    if (ls_length(functions) == 0) return add_compilers(e, candidate, NULL, error);
    for (size_t i = 0; i < ls_length(functions); i++) {
        const char *function = ls_as_string(ls_item(functions, i));
        LS_TRY(ls_job_replace(e->one, LS_OPT_FN, function, NULL, error));
        LS_TRY(add_compilers(e, candidate, function, error));
    }
    return LS_OK;
}

ls_status ls_plan_add(ls_plan *plan, const ls_origin *origin, const ls_job *job, ls_cache *cache,
                      ls_error *error) {
    const ls_setting *candidate = ls_job_next(job, LS_OPT_CAND, NULL);
    do {
        LS_AUTO(ls_job) *one = NULL;
        LS_TRY(ls_job_copy(&one, job, error));
        if (candidate)
            LS_TRY(ls_job_replace(one, LS_OPT_CAND, candidate->value, candidate->folder, error));
        const expansion e = {plan, origin, job, one, cache, false};
        ls_error problem;
        const ls_status status = add_functions(&e, &problem);
        if (status == LS_E_MEMORY) return ls_fail_memory(error);
        if (status != LS_OK) LS_TRY(ls_plan_add_problem(plan, origin, one, problem.message, error));
    } while (candidate && (candidate = ls_job_next(job, LS_OPT_CAND, candidate)));
    return LS_OK;
}
