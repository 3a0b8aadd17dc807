#include "toolchain/build.h"

#include "base/error.h"
#include "base/file.h"
#include "toolchain/loader.h"
#include "toolchain/reads/reads.h"
#include "toolchain/run.h"
#include <string.h>

/* One run of the compiler. */
typedef struct step {
    const ls_toolchain *toolchain;
    ls_product product;
    ls_translation unit;
    const char *const *objects; /* NULL to compile without linking. */
} step;

/* What a link adds once it has asked the compiler and the loader. */
typedef struct link_extras {
    ls_words plan;     /* How it would link a program. */
    ls_words run_path; /* Folders that come before LD_LIBRARY_PATH. */
} link_extras;

static void clear_extras(link_extras *extras) {
    ls_words_clear(&extras->plan);
    ls_words_clear(&extras->run_path);
}

static void add_words(ls_words *words, const char *first, const char *second) {
    ls_words_add_all(words, (const char *[]){first, second, NULL});
}

static void add_unit(ls_words *command, const step *job, const char *scratch) {
    ls_toolchain_add_listing(command, job->toolchain, scratch);
    /* Unlike #include, this takes any name, and the compiler's messages keep it short. */
    if (job->unit.file && job->unit.thunk) ls_words_add(command, "-include");
    if (job->unit.file) ls_words_add_file(command, NULL, job->unit.file);
    if (job->unit.thunk) ls_words_add_file(command, scratch, "thunk.c");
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

static void add_link(ls_words *command, const step *job, const link_extras *extras) {
    const ls_toolchain *toolchain = job->toolchain;
    for (const char *const *object = job->objects; *object; object++)
        ls_words_add_file(command, NULL, *object);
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
    ls_words_add(command, "-lm");
    if (ls_toolchain_is_like_gcc(toolchain)) ls_words_add(command, "-Wl,--trace");
}

static void add_command(ls_words *command, const step *job, const link_extras *extras,
                        const ls_build_site *site) {
    ls_words_add_all(command, ls_words_list(&job->toolchain->compile));
    if (job->product == LS_PRODUCT_MODULE) ls_words_add(command, "-fPIC");
    if (job->product == LS_PRODUCT_MODULE && ls_toolchain_is_like_gcc(job->toolchain))
        ls_words_add(command, "-fno-semantic-interposition");
    if (job->unit.file || job->unit.thunk) add_unit(command, job, site->scratch);
    if (job->objects)
        add_link(command, job, extras);
    else
        ls_words_add(command, "-c");
    add_words(command, "-o", site->output);
}

/* As a system header, the thunk raises none of the warnings that the user's flags ask for. */
static ls_status write_thunk(const char *scratch, const char *thunk, ls_error *error) {
    static const char stub[] = "#include \"thunk.h\"\n";
    LS_AUTO(char) *source = ls_file_join(scratch, "thunk.c");
    LS_AUTO(char) *header = ls_file_join(scratch, "thunk.h");
    LS_AUTO(char) *text = ls_format("#pragma GCC system_header\n%s", thunk);
    if (!source || !header || !text) return ls_fail_memory(error);
    LS_TRY(ls_file_write(source, stub, strlen(stub), error));
    return ls_file_write(header, text, strlen(text), error);
}

/* Adds the files that the linker read to `linked`. */
static ls_status run_compiler(ls_words *linked, ls_build_site *site, const step *job,
                              const link_extras *extras, ls_error *error) {
    LS_AUTO_WORDS command = {0};
    add_command(&command, job, extras, site);
    LS_AUTO_CAPTURE capture = {0};
    LS_TRY(ls_toolchain_run(&capture, job->toolchain, &command, site, error));
    const char *subject = job->unit.thunk ? "the thunk" : "the objects";
    if (!ls_capture_succeeded(&capture))
        return ls_toolchain_fail(job->toolchain, job->unit.file ? job->unit.file : subject,
                                 &capture, error);
    ls_linker_trace_read(linked, capture.out.data, job->toolchain->folder);
    return linked->failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status run_linker(ls_build_site *site, const step *job, ls_error *error) {
    const ls_toolchain *toolchain = job->toolchain;
    __attribute__((cleanup(clear_extras))) link_extras extras = {0};
    if (job->product == LS_PRODUCT_MODULE || toolchain->is_transparent)
        LS_TRY(ls_toolchain_plan(&extras.plan, toolchain, NULL, error));
    LS_AUTO_WORDS linked = {0}, ignored = {0};
    LS_TRY(run_compiler(&linked, site, job, &extras, error));
    for (const char *const *object = job->objects; *object; object++)
        ls_inputs_add(&site->inputs, LS_INPUT_FILE, *object);
    if (toolchain->is_transparent) ls_reads_add_libraries(&site->inputs, &linked, &extras.plan);
    const ls_status status =
        ls_loader_check_build(&extras.run_path, toolchain, job->product, &linked, site, error);
    if (status != LS_E_BUILD || !extras.run_path.count) return status;
    LS_TRY(run_compiler(&ignored, site, job, &extras, error));
    return ls_loader_check_build(&ignored, toolchain, job->product, &linked, site, error);
}

static ls_status make(ls_build_site *site, const void *user, ls_error *error) {
    const step *job = user;
    if (job->unit.thunk) LS_TRY(write_thunk(site->scratch, job->unit.thunk, error));
    LS_AUTO_WORDS ignored = {0};
    LS_TRY(job->objects ? run_linker(site, job, error)
                        : run_compiler(&ignored, site, job, &(link_extras){0}, error));
    if (job->unit.file || job->unit.thunk)
        ls_reads_add_sources(&site->inputs, job->toolchain, job->unit.file, NULL);
    return LS_OK;
}

static ls_status run_step(char **out, const step *job, ls_error *error) {
    *out = NULL;
    if (job->objects) LS_TRY(ls_cache_require_execution(job->toolchain->cache, error));
    LS_AUTO_WORDS key = {0};
    ls_words_add(&key, job->unit.thunk ? job->unit.thunk : "");
    add_command(&key, job, &(link_extras){0}, &(ls_build_site){.scratch = "", .output = ""});
    const char *linked = job->product == LS_PRODUCT_MODULE ? ".so" : ".exe";
    const ls_recipe recipe = {.key = &key,
                              .extension = job->objects ? linked : ".o",
                              .is_build = true,
                              .make = make,
                              .user = job};
    return ls_toolchain_get(out, job->toolchain, recipe, error);
}

ls_status ls_build_object(char **out, const ls_toolchain *toolchain, ls_product product,
                          ls_translation unit, ls_error *error) {
    if (unit.thunk || !ls_is_linker_input(unit.file))
        return run_step(out, &(step){toolchain, product, unit, NULL}, error);
    *out = ls_file_join(toolchain->folder, unit.file);
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_build_link(char **out, const ls_toolchain *toolchain, ls_product product,
                        const char *const *objects, ls_error *error) {
    return run_step(out, &(step){.toolchain = toolchain, .product = product, .objects = objects},
                    error);
}

ls_status ls_build(char **out, const ls_toolchain *toolchain, ls_product product,
                   ls_translation unit, ls_error *error) {
    *out = NULL;
    LS_AUTO_WORDS objects = {0};
    for (size_t i = 0; i < toolchain->with.count; i++) {
        LS_AUTO(char) *object = NULL;
        const ls_translation further = {.file = toolchain->with.items[i]};
        LS_TRY(ls_build_object(&object, toolchain, product, further, error));
        ls_words_add(&objects, object);
    }
    if (objects.failed) return ls_fail_memory(error);
    return run_step(out, &(step){toolchain, product, unit, ls_words_list(&objects)}, error);
}
