#include "explain/bisect/separate.h"

#include "base/error.h"
#include "explain/bisect/tools.h"
#include "toolchain/run.h"
#include <string.h>

/* A section for each symbol keeps the assembler from resolving calls itself. */
static const char *const separating_flags[] = {
    "-w",          "-fno-inline",         "-fno-lto",        "-fPIC", "-fsemantic-interposition",
    "-fno-common", "-ffunction-sections", "-fdata-sections", NULL};
/* gcc would still call clones, or rely on which registers the callee that it sees leaves alone. */
static const char *const for_gcc[] = {"-fno-ipa-cp",
                                      "-fno-ipa-sra",
                                      "-fno-ipa-ra",
                                      "-fno-ipa-icf",
                                      "-fno-partial-inlining",
                                      "-fno-ipa-stack-alignment",
                                      NULL};

typedef struct exposure {
    size_t unit;
    ls_text directives; /* C text that makes static symbols global. */
    ls_text uses;       /* Statements that take their addresses, so that they keep their form. */
    ls_words renames;   /* Options for objcopy. */
} exposure;

static void clear_exposure(exposure *e) {
    ls_text_clear(&e->directives);
    ls_text_clear(&e->uses);
    ls_words_clear(&e->renames);
}

/* Gives the new symbol, or NULL. */
static char *expose(exposure *e, const char *name, const char *symbol) {
    char *unique = ls_format("%s.lockstep%zu", symbol, e->unit);
    LS_AUTO(char) *rename = unique ? ls_format("--redefine-sym=%s=%s", symbol, unique) : NULL;
    ls_words_add(&e->renames, rename);
    ls_text_printf(&e->directives, "__asm__(\".globl %s\\n.hidden %s\");\n", symbol, symbol);
    ls_text_printf(&e->uses, "    *lockstep_sink = (const volatile void *)&%s;\n", name);
    return unique;
}

static bool has_static_variable(const ls_unit *unit, size_t from, const char *name) {
    for (size_t i = from; i < unit->variable_count; i++)
        if (unit->variables[i].is_static && strcmp(unit->variables[i].name, name) == 0) return true;
    return false;
}

static ls_status list_symbols(ls_separated *out, exposure *e, const ls_unit *reference,
                              const ls_unit *candidate, ls_error *error) {
    for (size_t i = 0; i < candidate->function_count; i++) {
        const ls_function *function = &candidate->functions[i], *twin = NULL;
        if (!function->is_defined ||
            ls_unit_function(&twin, reference, function->name, NULL) != LS_OK || !twin->is_defined)
            continue;
        LS_AUTO(char) *symbol = function->is_static ? expose(e, function->name, function->symbol)
                                                    : strdup(function->symbol);
        ls_words_add(&out->functions, function->name);
        ls_words_add(&out->symbols, symbol);
    }
    for (size_t i = 0; i < candidate->variable_count; i++) {
        const char *name = candidate->variables[i].name;
        const bool is_declared_again = has_static_variable(candidate, i + 1, name);
        if (has_static_variable(reference, 0, name) && !is_declared_again)
            free(expose(e, name, name));
    }
    const bool failed = out->functions.failed || out->symbols.failed || e->directives.failed ||
                        e->uses.failed || e->renames.failed;
    return failed ? ls_fail_memory(error) : LS_OK;
}

typedef struct edit {
    const ls_toolchain *toolchain;
    const ls_words *command; /* Ends with the object to read. */
} edit;

static ls_status run_objcopy(ls_build_site *site, const void *user, ls_error *error) {
    const edit *job = user;
    LS_AUTO_WORDS command = {0};
    ls_words_add_all(&command, ls_words_list(job->command));
    ls_words_add(&command, site->output);
    ls_inputs_add(&site->inputs, LS_INPUT_FILE, job->command->items[job->command->count - 1]);
    LS_AUTO(char) *objcopy = ls_find_program(job->command->items[0], job->toolchain->folder);
    ls_inputs_add(&site->inputs, LS_INPUT_PROGRAM, job->command->items[0]);
    site->inputs.has_unknown |= !objcopy || !ls_is_system_file(objcopy);
    LS_AUTO_TEXT ignored = {0};
    return ls_tool_run(&ignored, job->toolchain, &command, error);
}

static ls_status edit_object(char **out, const ls_separated *file, const ls_toolchain *toolchain,
                             const ls_words *options, const char *object, ls_error *error) {
    LS_AUTO_WORDS command = {.failed = options->failed};
    ls_words_add(&command, file->objcopy);
    ls_words_add_all(&command, ls_words_list(options));
    ls_words_add(&command, object);
    const edit job = {toolchain, &command};
    const ls_recipe recipe = {
        .key = &command, .extension = ".o", .make = run_objcopy, .user = &job};
    return ls_toolchain_get(out, toolchain, recipe, error);
}

/* A cross compiler knows the objcopy for its machine. */
static ls_status find_objcopy(char **out, const ls_toolchain *toolchain, ls_error *error) {
    LS_AUTO_WORDS command = {0};
    ls_words_add_all(&command, ls_words_list(&toolchain->compile));
    ls_words_add(&command, "-print-prog-name=objcopy");
    LS_AUTO_TEXT answer = {0};
    LS_TRY(ls_tool_run(&answer, toolchain, &command, error));
    *out = strndup(ls_text_string(&answer), strcspn(ls_text_string(&answer), "\n"));
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status build_side(char **out, const ls_separated *file, const exposure *e,
                            ls_mixer *mixer, const ls_toolchain *side, ls_error *error) {
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    LS_TRY(ls_toolchain_with_flags(&toolchain, side, separating_flags,
                                   ls_toolchain_is_clang(side) ? NULL : for_gcc, error));
    const ls_translation unit = mixer->units[e->unit];
    LS_AUTO(char) *thunk = ls_format("%s%s__attribute__((__used__)) static void lockstep_keep("
                                     "const volatile void *volatile *lockstep_sink) {\n%s}\n",
                                     unit.thunk ? unit.thunk : "", ls_text_string(&e->directives),
                                     ls_text_string(&e->uses));
    if (!thunk) return ls_fail_memory(error);
    /* A module's objects would call their own file's functions through local aliases. */
    LS_AUTO(char) *object = NULL;
    LS_TRY(ls_mixer_compile(&object, mixer, toolchain, LS_PRODUCT_PROGRAM,
                            (ls_translation){unit.file, .thunk = thunk}, error));
    return edit_object(out, file, side, &e->renames, object, error);
}

ls_status ls_separate(ls_separated *out, ls_mixer *mixer, size_t unit, const ls_toolchain *suspect,
                      ls_error *error) {
    const char *file = mixer->units[unit].file;
    if (!ls_language_of(file)->dialect)
        return ls_fail(error, LS_E_EMPTY, "only those of C and C++ can be told apart");
    LS_AUTO_FITTED plain = {0}, shipped = {0}, tried = {0};
    LS_TRY(ls_mixer_fit(&plain, mixer, unit, mixer->reference, error));
    LS_TRY(ls_mixer_fit(&shipped, mixer, unit, mixer->candidate, error));
    LS_TRY(ls_mixer_fit(&tried, mixer, unit, suspect, error));
    LS_AUTO(ls_unit) *reference = NULL;
    LS_AUTO(ls_unit) *candidate = NULL;
    LS_TRY(ls_toolchain_parse(&reference, plain.toolchain, file, NULL, error));
    LS_TRY(ls_toolchain_parse(&candidate, shipped.toolchain, file, NULL, error));
    __attribute__((cleanup(clear_exposure))) exposure e = {.unit = unit};
    LS_TRY(list_symbols(out, &e, reference, candidate, error));
    LS_TRY(find_objcopy(&out->objcopy, mixer->candidate, error));
    LS_TRY(build_side(&out->reference_object, out, &e, mixer, plain.toolchain, error));
    /* Constructors and destructors must run once. */
    ls_words_add(&e.renames, "--remove-section=.init_array*");
    ls_words_add(&e.renames, "--remove-section=.fini_array*");
    return build_side(&out->candidate_object, out, &e, mixer, tried.toolchain, error);
}

ls_status ls_separated_add_objects(ls_words *objects, const ls_separated *file,
                                   const ls_mixer *mixer, const char *set, ls_error *error) {
    LS_AUTO_WORDS options = {0};
    for (size_t i = 0; i < file->symbols.count; i++) {
        if (set[i] != LS_MEMBER) continue;
        LS_AUTO(char) *option = ls_format("--weaken-symbol=%s", file->symbols.items[i]);
        ls_words_add(&options, option);
    }
    LS_AUTO(char) *yielding = NULL;
    LS_TRY(edit_object(&yielding, file, mixer->candidate, &options, file->reference_object, error));
    ls_words_add(objects, yielding);
    ls_words_add(objects, file->candidate_object);
    return LS_OK;
}

void ls_separated_clear(ls_separated *file) {
    ls_words_clear(&file->functions);
    ls_words_clear(&file->symbols);
    free(file->reference_object);
    free(file->candidate_object);
    free(file->objcopy);
    *file = (ls_separated){0};
}
