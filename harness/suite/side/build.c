#include "suite/side/build.h"

#include "base/error.h"
#include "base/file.h"
#include "toolchain/toolchain.h"
#include <string.h>
#include <unistd.h>

/* Files get absolute names, because each compiler runs in the folder where its command was
 * written, and both sides must see the same __FILE__. */
static void add_words(ls_words *out, const ls_job *job, ls_option_id id, const char *prefix) {
    LS_EACH_SETTING(setting, job, id) {
        const bool is_file = ls_option_at(id)->form == LS_FORM_FILE;
        LS_AUTO(char) *file = is_file ? ls_absolute_name(setting->folder, setting->value) : NULL;
        const char *value = is_file ? file : setting->value;
        LS_AUTO(char) *word = value ? ls_format("%s%s", prefix, value) : NULL;
        ls_words_add(out, word);
    }
}

/* A source that both a directive and the command line name is linked once. */
static void add_further_sources(ls_words *out, const ls_job *job) {
    LS_AUTO_WORDS named = {0}, seen = {0};
    add_words(&named, job, LS_OPT_WITH, "");
    for (size_t i = 0; i < named.count; i++) {
        LS_AUTO(char) *real = realpath(named.items[i], NULL);
        if (real && ls_list_contains(ls_words_list(&seen), real)) continue;
        if (real) ls_words_add(&seen, real);
        ls_words_add(out, named.items[i]);
    }
    out->failed |= named.failed || seen.failed;
}

/* Each names a file, or else something on the include path. */
static void add_first_headers(ls_words *out, const ls_job *job) {
    LS_EACH_SETTING(setting, job, LS_OPT_FIRST_HEADER) {
        LS_AUTO(char) *file = ls_absolute_name(setting->folder, setting->value);
        LS_AUTO(char) *word =
            file ? ls_format(LS_INCLUDE_FLAG "%s", access(file, F_OK) == 0 ? file : setting->value)
                 : NULL;
        ls_words_add(out, word);
    }
}

static void add_pointees(ls_words *out, const ls_job *job) {
    LS_EACH_SETTING(setting, job, LS_OPT_ARG) {
        for (const char *at = setting->value; (at = strchr(at, '&'));) {
            at++;
            LS_AUTO(char) *name = strndup(at, strcspn(at, "| "));
            if (!name || !ls_list_contains(ls_words_list(out), name)) ls_words_add(out, name);
        }
    }
}

static bool is_built_as_reference(const ls_side_spec *side, const ls_job *job) {
    /* Shards are judged against the very same build, so that --exact tests batch invariance. */
    const bool is_one_build = ls_job_has(job, LS_OPT_SPLIT) && !ls_job_has(job, LS_OPT_CAND) &&
                              !ls_job_has(job, LS_OPT_CAND_CC);
    return side->is_reference && !is_one_build;
}

ls_status ls_side_build_read(ls_side_build *out, const ls_side_spec *side, const ls_job *job,
                             ls_cache *cache, ls_error *error) {
    static const ls_option_id flags[] = {LS_OPT_INCLUDE, LS_OPT_DEFINE, LS_OPT_LIBRARY_FOLDER,
                                         LS_OPT_LIBRARY};
    for (size_t i = 0; i < LS_LENGTH_OF(flags); i++)
        add_words(&out->flags, job, flags[i], ls_option_at(flags[i])->name);
    add_first_headers(&out->flags, job);
    add_further_sources(&out->with, job);
    if (!side->is_reference) add_words(&out->providers, job, LS_OPT_CAND_FROM, "");
    ls_words_add_all(&out->with, ls_words_list(&out->providers));
    const ls_setting *project = ls_job_last(job, LS_OPT_PROJECT);
    if (project && !(out->project = ls_absolute_name(project->folder, project->value)))
        return ls_fail_memory(error);
    ls_job_collect(&out->globals, job, LS_OPT_GLOBAL);
    add_pointees(&out->pointees, job);
    out->file = ls_absolute_name(side->folder, side->target);
    if (!out->file || out->flags.failed || out->with.failed || out->globals.failed ||
        out->pointees.failed || out->providers.failed)
        return ls_fail_memory(error);

    const ls_setting *compiler =
        ls_job_last(job, side->is_reference ? LS_OPT_REF_CC : LS_OPT_CAND_CC);
    ls_build_options *options = &out->options;
    *options = ls_build_defaults();
    options->is_reference = is_built_as_reference(side, job);
    /* A project may be for the machine that the candidate alone has a runner for. */
    const bool stays_here = side->is_reference && project && ls_job_has(job, LS_OPT_CAND_RUN) &&
                            !ls_job_has(job, LS_OPT_REF_RUN);
    options->compiler = compiler ? compiler->value : stays_here ? "cc" : NULL;
    options->assistant = side->is_reference ? NULL : ls_job_text(job, LS_OPT_REF_CC);
    options->project = out->project;
    options->folder = compiler ? compiler->folder : NULL;
    options->flags = ls_words_list(&out->flags);
    options->with = ls_words_list(&out->with);
    options->globals = ls_words_list(&out->globals);
    options->pointees = ls_words_list(&out->pointees);
    options->cache = cache;
    options->timeout = ls_job_number(job, LS_OPT_BUILD_TIMEOUT, 0);
    options->setup = ls_job_text(job, LS_OPT_SETUP);
    const ls_setting *runner =
        ls_job_last(job, side->is_reference ? LS_OPT_REF_RUN : LS_OPT_CAND_RUN);
    options->runner = runner ? runner->value : NULL;
    options->runner_folder = runner ? runner->folder : NULL;
    options->backward =
        ls_job_text(job, side->is_reference ? LS_OPT_REF_BACKWARD : LS_OPT_BACKWARD);
    return LS_OK;
}

void ls_side_build_clear(ls_side_build *build) {
    ls_words_clear(&build->flags);
    ls_words_clear(&build->with);
    ls_words_clear(&build->providers);
    ls_words_clear(&build->globals);
    ls_words_clear(&build->pointees);
    free(build->project);
    free(build->file);
    *build = (ls_side_build){0};
}

char *ls_job_out_folder(const ls_job *job, const char *name) {
    const ls_setting *out = ls_job_last(job, LS_OPT_OUT);
    LS_AUTO(char) *folder = ls_file_join(out ? out->folder : NULL, out ? out->value : ".lockstep");
    return folder ? ls_file_join(folder, name) : NULL;
}

ls_status ls_job_open_cache(ls_cache **out, const ls_job *job, ls_error *error) {
    *out = NULL;
    LS_AUTO(char) *folder = ls_job_out_folder(job, "cache");
    LS_TRY(folder ? ls_cache_open(out, folder, error) : ls_fail_memory(error));
    (*out)->is_for_one_run = true;
    (*out)->is_afresh = ls_job_has(job, LS_OPT_NO_CACHE);
    return LS_OK;
}
