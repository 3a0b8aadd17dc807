#include "toolchain/link/complete.h"

#include "base/error.h"
#include "base/file.h"
#include "toolchain/link/symbols.h"
#include "toolchain/plain.h"
#include "toolchain/project/project.h"
#include "toolchain/step.h"
#include <string.h>

enum { LONGEST_LIST = 700 };

/* An object does not say what it was compiled from, or with which flags. Its symbols do. */
static bool add_runtimes(ls_parts *parts, const ls_words *missing) {
    static const char *const openmp[] = {"GOMP_", "omp_", "__kmpc_", NULL};
    bool has_grown = false;
    for (const char *const *symbol = ls_words_list(missing); *symbol; symbol++) {
        for (const ls_language *const *row = ls_languages; *row; row++)
            if ((*row)->runtime_symbols && ls_starts_with_any(*symbol, (*row)->runtime_symbols))
                has_grown |= ls_parts_add_flags(parts, (*row)->link_flags);
        if (ls_starts_with_any(*symbol, openmp))
            has_grown |= ls_parts_add_flags(parts, (const char *[]){"-fopenmp", NULL});
    }
    return has_grown;
}

typedef struct completion {
    const ls_toolchain *toolchain;
    ls_translation unit;
    ls_parts *parts;
    ls_words absent; /* Symbols that nothing defines. */
    char *stand_ins; /* The object that stands in for them. */
    ls_text obstacle;
} completion;

static void clear_completion(completion *job) {
    ls_words_clear(&job->absent);
    free(job->stand_ins);
    ls_text_clear(&job->obstacle);
}

static ls_status describe_absent(ls_text *out, const completion *job, ls_error *error) {
    LS_AUTO_WORDS names = {0};
    LS_TRY(ls_symbols_demangle(&names, &job->absent, error));
    size_t shown = 0;
    for (; shown < names.count && out->length < LONGEST_LIST; shown++)
        ls_text_printf(out, "%s%.200s", shown ? ", " : "", names.items[shown]);
    if (shown < names.count) ls_text_printf(out, " and %zu more", names.count - shown);
    ls_text_printf(out, "\nAdd the files that define them with --with FILE.c, %s -l NAME.",
                   job->unit.side && job->unit.side->project
                       ? "or their libraries with"
                       : "their project with -p DIR, or their libraries with");
    const ls_project *project = job->unit.side ? job->unit.side->project : NULL;
    if (project && project->is_retargeted && project->is_reference)
        ls_text_add(out, "\nThe project is configured for another machine. To build the reference "
                         "for that one too, give --ref-run, and no --ref-cc.");
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

/* The symbols lie in memory that cannot be touched. A fault anywhere else is the worker's. */
static const char trap[] =
    "#include <signal.h>\n#include <stdlib.h>\n#include <sys/mman.h>\n#include <unistd.h>\n"
    "static const char lockstep_absent[1 << 16] __attribute__((aligned(1 << 16), used)) = {1};\n"
    "static struct sigaction lockstep_before;\n"
    "static void lockstep_trap(int number, siginfo_t *info, void *context) {\n"
    "    if ((size_t)info->si_addr - (size_t)lockstep_absent >= sizeof lockstep_absent)\n"
    "        lockstep_before.sa_sigaction(number, info, context);\n"
    "    else if (write(2, lockstep_words, sizeof lockstep_words - 1))\n"
    "        abort();\n"
    "}\n"
    "__attribute__((constructor)) static void lockstep_set_trap(void) {\n"
    "    struct sigaction action = {0};\n"
    "    action.sa_sigaction = lockstep_trap;\n"
    "    action.sa_flags = SA_SIGINFO | SA_ONSTACK;\n"
    "    if (sigaction(SIGSEGV, &action, &lockstep_before) ||\n"
    "        mprotect((void *)lockstep_absent, sizeof lockstep_absent, PROT_NONE)) abort();\n"
    "}\n";

static ls_status build_stand_ins(completion *job, ls_error *error) {
    LS_AUTO_TEXT message = {0}, source = {0};
    LS_TRY(describe_absent(&message, job, error));
    ls_text_add(&source, "#undef _GNU_SOURCE\n#define _GNU_SOURCE\n"
                         "static const char lockstep_words[] = \"" LS_LAST_WORDS_ESCAPE
                         "\" \"" LS_LAST_WORDS_MISSING LS_LAST_WORDS_ESCAPE);
    for (size_t i = 0; i < message.length; i++)
        ls_text_printf(&source, "\\%03o", (unsigned char)message.data[i]);
    ls_text_printf(&source, LS_LAST_WORDS_ESCAPE "\";\n%s", trap);
    for (size_t i = 0; i < job->absent.count; i++)
        ls_text_printf(&source,
                       "extern const char lockstep_absent%zu[1 << 16] __asm__(\"%s\")\n"
                       "    __attribute__((alias(\"lockstep_absent\"), visibility(\"hidden\")));\n",
                       i, job->absent.items[i]);
    if (source.failed) return ls_fail_memory(error);
    LS_AUTO(ls_toolchain) *own = NULL;
    LS_TRY(ls_toolchain_is_like_gcc(job->toolchain)
               ? ls_toolchain_translate(&own, job->toolchain, &ls_language_c, error)
               : ls_toolchain_assistant(&own, job->toolchain, error));
    free(LS_TAKE(job->stand_ins));
    const ls_step step = {own, LS_PRODUCT_MODULE, .unit = {.thunk = source.data}};
    return ls_step_run(&job->stand_ins, &step, error);
}

static ls_status link_once(char **out, ls_words *missing, const completion *job, ls_error *error) {
    LS_AUTO_WORDS objects = {0};
    ls_words_add_all(&objects, ls_words_list(&job->parts->objects));
    if (job->stand_ins) ls_words_add(&objects, job->stand_ins);
    if (objects.failed || job->parts->objects.failed || job->parts->flags.failed)
        return ls_fail_memory(error);
    const ls_step step = {job->toolchain,
                          LS_PRODUCT_MODULE,
                          {.exports = job->unit.exports},
                          .objects = ls_words_list(&objects),
                          .link_flags = ls_words_list(&job->parts->flags),
                          .is_divided = true,
                          .missing = missing};
    return ls_step_run(out, &step, error);
}

static ls_status fail_absent(const completion *job, ls_error *error) {
    LS_AUTO_TEXT message = {0};
    LS_TRY(describe_absent(&message, job, error));
    return ls_fail(error, LS_E_BUILD, "cannot link %s: undefined symbol%s: %s%s",
                   job->unit.file ? job->unit.file : "the objects",
                   job->absent.count > 1 ? "s" : "", ls_text_string(&message),
                   ls_text_string(&job->obstacle));
}

/* Afterwards the parts have grown, or else the stand-ins. */
static ls_status provide(completion *job, const ls_words *missing, ls_error *error) {
    ls_parts *parts = job->parts;
    if (add_runtimes(parts, missing)) return LS_OK;
    const size_t count = parts->objects.count;
    if (job->unit.side && job->unit.side->project)
        LS_TRY(ls_project_provide(parts, &job->obstacle, job->unit.side, missing, error));
    if (parts->objects.count > count) return LS_OK;
    const bool is_stuck = ls_list_contains(ls_words_list(&job->absent), missing->items[0]);
    if (!is_stuck) ls_words_add_all(&job->absent, ls_words_list(missing));
    if (job->absent.failed) return ls_fail_memory(error);
    return parts->is_undivided && !is_stuck ? build_stand_ins(job, error) : fail_absent(job, error);
}

/* A weak reference takes no member out of an archive, and is never called undefined. Nor is a
 * function that the C library has too. */
static ls_status add_sought(completion *job, ls_error *error) {
    const bool has_project = job->unit.side && job->unit.side->project;
    LS_AUTO_WORDS defined = {0}, lacking = {0};
    for (const char *const *object = ls_words_list(&job->parts->objects); *object; object++)
        if (!ls_is_shared_library(*object))
            LS_TRY(ls_symbols_defined(&defined, NULL, *object, error));
    for (const char *const *symbol = job->unit.sought; *symbol; symbol++) {
        LS_AUTO(char) *flag = ls_format("-Wl,-u,%s", *symbol);
        /* Only if it is there, as the flag makes the reference a strong one. */
        if (ls_list_contains(ls_words_list(&defined), *symbol))
            ls_words_add(&job->parts->flags, flag);
        else
            ls_words_add(&lacking, *symbol);
    }
    if (lacking.failed) return ls_fail_memory(error);
    if (!has_project || !lacking.count) return LS_OK;
    return ls_project_provide(job->parts, &job->obstacle, job->unit.side, &lacking, error);
}

/* A project's own `expf` wins over the C library's, as it does in the project's build. */
static ls_status add_overrides(bool *has_grown, completion *job, const char *module,
                               ls_error *error) {
    *has_grown = false;
    if (!job->unit.side || !job->unit.side->project) return LS_OK;
    const size_t count = job->parts->objects.count;
    LS_AUTO_WORDS imported = {0};
    LS_TRY(ls_symbols_imported(&imported, module, error));
    if (imported.count) LS_TRY(ls_project_override(job->parts, job->unit.side, &imported, error));
    *has_grown = job->parts->objects.count > count;
    return LS_OK;
}

ls_status ls_link_completely(char **out, const ls_toolchain *toolchain, ls_translation unit,
                             ls_parts *parts, ls_error *error) {
    __attribute__((cleanup(clear_completion))) completion job = {toolchain, unit, .parts = parts};
    parts->is_undivided |= !ls_toolchain_is_like_gcc(toolchain);
    if (unit.sought) LS_TRY(add_sought(&job, error));
    LS_AUTO(char) *module = NULL;
    for (bool has_grown = true; has_grown;) {
        LS_AUTO_WORDS missing = {0};
        free(LS_TAKE(module));
        LS_TRY(link_once(&module, &missing, &job, error));
        LS_TRY(missing.count ? provide(&job, &missing, error)
                             : add_overrides(&has_grown, &job, module, error));
    }
    *out = LS_TAKE(module);
    return LS_OK;
}
