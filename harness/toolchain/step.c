#include "toolchain/step.h"

#include "base/error.h"
#include "base/file.h"
#include "toolchain/link/loader.h"
#include "toolchain/link/relocation.h"
#include "toolchain/link/symbols.h"
#include "toolchain/plain.h"
#include "toolchain/project/project.h"
#include "toolchain/reads/reads.h"
#include "toolchain/run.h"
#include <stdio.h>
#include <string.h>

enum { LONGEST_LIST = 1 << 24 };
#define EXPORTS_FILE "exports.map"
/* A link that lacks symbols is kept in the cache too: as this line, and one for each of them. */
#define MISSING_HEADING "missing\n"

/* What a link adds once it has asked the compiler and the loader. */
typedef struct link_extras {
    ls_words plan;     /* How it would link a program. */
    ls_words run_path; /* Folders that come before LD_LIBRARY_PATH. */
    ls_words copies;   /* If any, these stand for the objects. */
    bool needs_copies;
} link_extras;

static void clear_extras(link_extras *extras) {
    ls_words_clear(&extras->plan);
    ls_words_clear(&extras->run_path);
    ls_words_clear(&extras->copies);
}

static void add_words(ls_words *words, const char *first, const char *second) {
    ls_words_add_all(words, (const char *[]){first, second, NULL});
}

static const char *thunk_name(const ls_step *job) {
    return job->toolchain->language == &ls_language_cxx ? "thunk.cpp" : "thunk.c";
}

static bool thunk_includes_file(const ls_step *job) {
    return job->unit.file && job->unit.thunk && !ls_toolchain_is_like_gcc(job->toolchain);
}

static void add_unit(ls_words *command, const ls_step *job, const char *scratch) {
    ls_toolchain_add_listing(command, job->toolchain, scratch);
    /* Unlike #include, this takes any name, and the compiler's messages keep it short. */
    if (job->unit.file && job->unit.thunk && !thunk_includes_file(job))
        ls_words_add(command, "-include");
    if (job->unit.file && !thunk_includes_file(job))
        ls_words_add_file(command, NULL, job->unit.file);
    if (job->unit.thunk) ls_words_add_file(command, scratch, thunk_name(job));
}

static void add_run_path(ls_words *command, const ls_words *folders) {
    for (const char *const *folder = ls_words_list(folders); *folder; folder++) {
        LS_AUTO(char) *flag = ls_format("-Wl,-rpath,%s", *folder);
        /* Not every compiler has -Xlinker, but -Wl splits at commas. */
        if (strchr(*folder, ','))
            ls_words_add_all(command,
                             (const char *[]){"-Xlinker", "-rpath", "-Xlinker", *folder, NULL});
        else
            ls_words_add(command, flag);
    }
}

/* Start-up files set a program's floating-point modes, as flush-to-zero under -ffast-math. Newer
 * compilers keep them out of shared libraries, but a module stands for a program. */
static void add_float_modes(ls_words *command, const ls_words *plan) {
    static const char *const setters[] = {"crtfastmath.o", "crtprec", NULL};
    for (const char *const *word = ls_words_list(plan); *word; word++)
        if (ls_starts_with_any(ls_file_basename(*word), setters))
            add_words(command, "-Xlinker", *word);
}

static void add_objects(ls_words *command, const ls_step *job, const link_extras *extras) {
    /* Archives may need each other in any order. */
    const bool is_group = job->is_divided && ls_toolchain_is_like_gcc(job->toolchain);
    if (is_group) ls_words_add(command, "-Wl,--start-group");
    for (const char *const *object = extras->copies.count ? ls_words_list(&extras->copies)
                                                          : job->objects;
         *object; object++)
        ls_words_add_file(command, NULL, *object);
    if (is_group) ls_words_add(command, "-Wl,--end-group");
}

static void add_reach(ls_words *command, const ls_step *job, const char *scratch) {
    if (job->missing) ls_words_add(command, "-Wl,-z,defs,--warn-unresolved-symbols,--no-demangle");
    if (!job->is_divided) return;
    LS_AUTO(char) *exports = ls_format("--version-script=%s/" EXPORTS_FILE, scratch);
    add_words(command, "-Wl,--gc-sections", "-Xlinker");
    ls_words_add(command, exports);
}

static void add_link(ls_words *command, const ls_step *job, const link_extras *extras,
                     const char *scratch) {
    const ls_toolchain *toolchain = job->toolchain;
    add_objects(command, job, extras);
    if (ls_toolchain_is_like_gcc(toolchain)) add_reach(command, job, scratch);
    if (job->product == LS_PRODUCT_MODULE) {
        /* Without -Bsymbolic, a function that has the name of a sanitizer's would lose to it. */
        add_words(command, "-shared", "-Wl,-Bsymbolic");
        if (ls_toolchain_is_sanitizing_clang(toolchain)) ls_words_add(command, "-shared-libsan");
        add_float_modes(command, &extras->plan);
    }
    add_run_path(command, &extras->run_path);
    ls_words_add_all(command, ls_words_list(&toolchain->link));
    add_run_path(command, &toolchain->library_folders);
    if (extras->run_path.count) ls_words_add(command, "-Wl,--disable-new-dtags");
    ls_words_add_all(command, job->link_flags);
    if (job->product == LS_PRODUCT_MODULE || toolchain->skills & LS_LINKS_PROGRAMS)
        ls_words_add(command, "-lm");
    if (ls_toolchain_is_like_gcc(toolchain)) ls_words_add(command, "-Wl,--trace");
}

static void add_command(ls_words *command, const ls_step *job, const link_extras *extras,
                        const ls_build_site *site) {
    ls_words_add_all(command, ls_words_list(&job->toolchain->compile));
    if (job->product == LS_PRODUCT_MODULE && job->toolchain->skills & LS_TAKES_PIC)
        ls_words_add(command, "-fPIC");
    if (job->product == LS_PRODUCT_MODULE && ls_toolchain_is_like_gcc(job->toolchain))
        ls_words_add(command, "-fno-semantic-interposition");
    if (job->is_divided && ls_toolchain_is_like_gcc(job->toolchain))
        add_words(command, "-ffunction-sections", "-fdata-sections");
    if (job->unit.file || job->unit.thunk) add_unit(command, job, site->scratch);
    if (job->objects)
        add_link(command, job, extras, site->scratch);
    else
        ls_words_add(command, "-c");
    add_words(command, "-o", site->output);
}

static ls_status add_inclusion(ls_text *stub, const ls_step *job, ls_error *error) {
    LS_AUTO(char) *file = ls_file_join(job->toolchain->folder, job->unit.file);
    if (!file) return ls_fail_memory(error);
    if (strpbrk(file, "\"\\\n\r"))
        return ls_fail(error, LS_E_BUILD,
                       "%s must reach %s through #include, which takes no name with a quote, a "
                       "backslash or a line break: rename it",
                       job->toolchain->description, file);
    ls_text_printf(stub, "#include \"%s\"\n", file);
    return LS_OK;
}

/* As a system header, the thunk raises none of the warnings that the user's flags ask for. */
static ls_status write_thunk(const char *scratch, const ls_step *job, ls_error *error) {
    static const char for_gcc[] = "#pragma GCC system_header\n";
    static const char for_others[] = "#undef __attribute__\n#define __attribute__(x)\n"
                                     "#undef __extension__\n#define __extension__\n";
    LS_AUTO_TEXT stub = {0};
    if (thunk_includes_file(job)) LS_TRY(add_inclusion(&stub, job, error));
    ls_text_add(&stub, "#include \"thunk.h\"\n");
    LS_AUTO(char) *source = ls_file_join(scratch, thunk_name(job));
    LS_AUTO(char) *header = ls_file_join(scratch, "thunk.h");
    const ls_language *language = job->toolchain->language;
    LS_AUTO(char) *text =
        ls_format("#ifdef __GNUC__\n%s#else\n%s#endif\n%s%s%s", for_gcc, for_others,
                  language->thunk_start ? language->thunk_start : "", job->unit.thunk,
                  language->thunk_end ? language->thunk_end : "");
    if (!source || !header || !text || stub.failed) return ls_fail_memory(error);
    LS_TRY(ls_file_write(source, stub.data, stub.length, error));
    return ls_file_write(header, text, strlen(text), error);
}

/* As patterns, which unlike names need not match anything. */
static ls_status write_exports(const char *scratch, const char *const *exports, ls_error *error) {
    LS_AUTO_TEXT script = {0};
    ls_text_add(&script, "{ global: lockstep_*;");
    for (; exports && *exports; exports++)
        if (ls_is_identifier(*exports))
            ls_text_printf(&script, " [%c]%s;", **exports, *exports + 1);
    ls_text_add(&script, " local: *; };\n");
    LS_AUTO(char) *file = ls_file_join(scratch, EXPORTS_FILE);
    if (!file || script.failed) return ls_fail_memory(error);
    return ls_file_write(file, script.data, script.length, error);
}

static ls_status write_missing(const char *output, const ls_words *missing, ls_error *error) {
    LS_AUTO_TEXT text = {0};
    ls_text_add(&text, MISSING_HEADING);
    for (size_t i = 0; i < missing->count; i++) ls_text_printf(&text, "%s\n", missing->items[i]);
    if (text.failed || missing->failed) return ls_fail_memory(error);
    return ls_file_write(output, text.data, text.length, error);
}

static ls_status read_missing(ls_words *missing, const char *result, ls_error *error) {
    char start[sizeof MISSING_HEADING] = "";
    FILE *file = fopen(result, "re");
    if (!file) return ls_fail_errno(error, "cannot read %s", result);
    const bool is_list = fgets(start, sizeof start, file) && strcmp(start, MISSING_HEADING) == 0;
    fclose(file);
    if (!is_list) return LS_OK;
    LS_AUTO_TEXT text = {0};
    LS_TRY(ls_file_read(&text, result, LONGEST_LIST, error));
    ls_words_add_parts(missing, text.data + strlen(MISSING_HEADING), '\n');
    return missing->failed ? ls_fail_memory(error) : LS_OK;
}

/* Adds the files that the linker read to `linked`, and the symbols that it lacked to `missing`. */
static ls_status run_compiler(ls_words *linked, ls_words *missing, ls_build_site *site,
                              const ls_step *job, link_extras *extras, ls_error *error) {
    LS_AUTO_WORDS command = {0};
    add_command(&command, job, extras, site);
    LS_AUTO_CAPTURE capture = {0};
    LS_TRY(ls_toolchain_run(&capture, job->toolchain, &command, site, error));
    const char *subject = job->unit.thunk ? "the thunk" : "the objects";
    if (job->missing) ls_symbols_read_missing(missing, ls_text_string(&capture.err));
    extras->needs_copies = ls_link_needs_relocatable_code(ls_text_string(&capture.err));
    if (!ls_capture_succeeded(&capture) && !missing->count)
        return ls_toolchain_fail(job->toolchain, job->unit.file ? job->unit.file : subject,
                                 &capture, error);
    ls_linker_trace_read(linked, capture.out.data, job->toolchain->folder);
    return linked->failed || missing->failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status link_somehow(ls_words *linked, ls_words *missing, ls_build_site *site,
                              const ls_step *job, link_extras *extras, ls_error *error) {
    const ls_status status = run_compiler(linked, missing, site, job, extras, error);
    if (status != LS_E_BUILD || !extras->needs_copies || !*job->objects) return status;
    site->inputs.has_unknown = true;
    LS_TRY(ls_copy_as_relocatable(&extras->copies, job->objects, site->scratch, error));
    return run_compiler(linked, missing, site, job, extras, error);
}

static ls_status run_linker(ls_build_site *site, const ls_step *job, ls_error *error) {
    const ls_toolchain *toolchain = job->toolchain;
    __attribute__((cleanup(clear_extras))) link_extras extras = {0};
    if (job->product == LS_PRODUCT_MODULE || toolchain->is_transparent)
        LS_TRY(ls_toolchain_plan(&extras.plan, toolchain, NULL, error));
    LS_AUTO_WORDS linked = {0}, missing = {0}, ignored = {0};
    if (job->is_divided) LS_TRY(write_exports(site->scratch, job->unit.exports, error));
    LS_TRY(link_somehow(&linked, &missing, site, job, &extras, error));
    for (const char *const *object = job->objects; *object; object++)
        ls_inputs_add(&site->inputs, LS_INPUT_FILE, *object);
    if (toolchain->is_transparent) ls_reads_add_libraries(&site->inputs, &linked, &extras.plan);
    if (missing.count) return write_missing(site->output, &missing, error);
    const ls_status status =
        ls_loader_check_build(&extras.run_path, toolchain, job->product, &linked, site, error);
    if (status != LS_E_BUILD || !extras.run_path.count) return status;
    LS_TRY(run_compiler(&ignored, &missing, site, job, &extras, error));
    return ls_loader_check_build(&ignored, toolchain, job->product, &linked, site, error);
}

static void add_neighbours(ls_words *out, const ls_step *job) {
    for (const char *const *file = ls_words_list(&job->toolchain->with); *file; file++)
        if (ls_language_of(*file) == job->toolchain->language) ls_words_add(out, *file);
    const ls_project *project = job->unit.side ? job->unit.side->project : NULL;
    for (size_t i = 0; project && i < project->database->count; i++)
        if (project->database->entries[i].language == job->toolchain->language)
            ls_words_add(out, project->database->entries[i].file);
}

static ls_status make(ls_build_site *site, const void *user, ls_error *error) {
    const ls_step *job = user;
    const ls_language *language = job->toolchain->language;
    if (language->compile) {
        LS_AUTO_WORDS neighbours = {0};
        add_neighbours(&neighbours, job);
        const ls_compilation own = {job->toolchain, job->unit.file, &neighbours};
        return neighbours.failed ? ls_fail_memory(error) : language->compile(site, &own, error);
    }
    if (job->unit.thunk) LS_TRY(write_thunk(site->scratch, job, error));
    LS_AUTO_WORDS ignored = {0};
    LS_TRY(job->objects ? run_linker(site, job, error)
                        : run_compiler(&ignored, &ignored, site, job, &(link_extras){0}, error));
    if (job->unit.file || job->unit.thunk)
        ls_reads_add_sources(&site->inputs, job->toolchain, job->unit.file, language->thunk_end);
    return LS_OK;
}

static bool needs_assistant(const ls_step *job) {
    const unsigned skills = job->toolchain->skills;
    const ls_skill needed =
        job->product == LS_PRODUCT_MODULE ? LS_LINKS_MODULES : LS_LINKS_PROGRAMS;
    return job->objects && !(skills & needed) &&
           (job->product == LS_PRODUCT_MODULE || skills & LS_MAKES_OBJECTS);
}

static ls_status link_with_assistant(char **out, const ls_step *job, ls_error *error) {
    LS_AUTO_WORDS objects = {0}, flags = {0};
    if (job->unit.file || job->unit.thunk) {
        LS_AUTO(char) *object = NULL;
        LS_TRY(ls_step_run(&object, &(ls_step){job->toolchain, job->product, .unit = job->unit},
                           error));
        ls_words_add(&objects, object);
    }
    ls_words_add_all(&objects, job->objects);
    ls_words_add_all(&flags, job->link_flags);
    ls_words_add(&flags, "-Wl,-z,noexecstack");
    /* The objects need not be position-independent then. */
    if (job->product == LS_PRODUCT_PROGRAM) ls_words_add(&flags, "-no-pie");
    if (objects.failed || flags.failed) return ls_fail_memory(error);
    LS_AUTO(ls_toolchain) *assistant = NULL;
    LS_TRY(ls_toolchain_assistant(&assistant, job->toolchain, error));
    if (!ls_toolchain_is_like_gcc(assistant))
        return ls_fail(error, LS_E_BUILD, "%s cannot link: name gcc or clang with --ref-cc",
                       job->toolchain->description);
    ls_step link = *job;
    link.toolchain = assistant;
    link.unit = (ls_translation){.exports = job->unit.exports};
    link.objects = ls_words_list(&objects);
    link.link_flags = ls_words_list(&flags);
    return ls_step_run(out, &link, error);
}

ls_status ls_step_run(char **out, const ls_step *job, ls_error *error) {
    *out = NULL;
    if (needs_assistant(job)) return link_with_assistant(out, job, error);
    if (job->objects) LS_TRY(ls_cache_require_execution(job->toolchain->cache, error));
    LS_AUTO_WORDS key = {0};
    ls_words_add(&key, job->unit.thunk ? job->unit.thunk : "");
    if (job->toolchain->language->compile) add_neighbours(&key, job);
    if (thunk_includes_file(job)) ls_words_add(&key, job->unit.file);
    if (job->objects && job->is_divided) ls_words_add_all(&key, job->unit.exports);
    add_command(&key, job, &(link_extras){0}, &(ls_build_site){.scratch = "", .output = ""});
    const char *linked = job->product == LS_PRODUCT_MODULE ? ".so" : ".exe";
    const ls_recipe recipe = {.key = &key,
                              .extension = job->objects ? linked : ".o",
                              .is_build = true,
                              .make = make,
                              .user = job};
    LS_TRY(ls_toolchain_get(out, job->toolchain, recipe, error));
    const ls_status status = job->missing ? read_missing(job->missing, *out, error) : LS_OK;
    if (status != LS_OK || (job->missing && job->missing->count)) free(LS_TAKE(*out));
    return status;
}
