#include "toolchain/build.h"

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "toolchain/depfile.h"
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUILD_SECONDS = 3600, LONGEST_OUTPUT = 1 << 24 };

/* One run of the compiler. */
typedef struct step {
    const ls_toolchain *toolchain;
    ls_product product;
    ls_translation unit;
    const char *const *objects; /* NULL to compile without linking. */
} step;

static void add_words(ls_words *words, const char *first, const char *second) {
    ls_words_add_all(words, (const char *[]){first, second, NULL});
}

/* A name that the compiler will not take for an option, or look for on the include path. */
static void add_file(ls_words *command, const char *file) {
    LS_AUTO(char) *plain = ls_format("%s%s", *file == '-' || *file == '@' ? "./" : "", file);
    ls_words_add(command, plain ? plain : "");
    command->failed |= !plain;
}

static void add_scratch_file(ls_words *command, const char *scratch, const char *name) {
    LS_AUTO(char) *file = ls_file_join(scratch, name);
    ls_words_add(command, file ? file : "");
    command->failed |= !file;
}

static void add_unit(ls_words *command, ls_translation unit, const char *scratch) {
    ls_words_add_all(command, (const char *[]){"-MD", "-MT", "output", "-MF", NULL});
    add_scratch_file(command, scratch, "inputs.d");
    /* Unlike #include, this takes any name, and the compiler's messages keep it short. */
    if (unit.file && unit.thunk) ls_words_add(command, "-include");
    if (unit.file) add_file(command, unit.file);
    if (unit.thunk) add_scratch_file(command, scratch, "thunk.c");
}

static void add_link(ls_words *command, const step *job) {
    for (const char *const *object = job->objects; *object; object++) add_file(command, *object);
    /* Without -Bsymbolic, a function that has the name of one of libc's would lose to it. */
    if (job->product == LS_PRODUCT_MODULE) add_words(command, "-shared", "-Wl,-Bsymbolic");
    if (job->product == LS_PRODUCT_MODULE && ls_toolchain_is_sanitizing_clang(job->toolchain))
        ls_words_add(command, "-shared-libsan");
    ls_words_add_all(command, ls_words_list(&job->toolchain->link));
    add_words(command, "-lm", "-Wl,--trace");
}

static void add_command(ls_words *command, const step *job, const char *scratch,
                        const char *output) {
    ls_words_add_all(command, ls_words_list(&job->toolchain->compile));
    if (job->product == LS_PRODUCT_MODULE)
        add_words(command, "-fPIC", "-fno-semantic-interposition");
    if (job->unit.file || job->unit.thunk) add_unit(command, job->unit, scratch);
    if (job->objects)
        add_link(command, job);
    else
        ls_words_add(command, "-c");
    add_words(command, "-o", output);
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

static void add_input(ls_build_site *site, const char *file) {
    if (strncmp(file, site->scratch, strlen(site->scratch)) != 0 &&
        !ls_list_contains(ls_words_list(&site->inputs), file))
        ls_words_add(&site->inputs, file);
}

/* Shared libraries are read when the result is loaded, so their contents do not go into it. */
static void add_input_if_file(ls_build_site *site, const char *folder, const char *name) {
    LS_AUTO(char) *file = ls_file_join(folder, name);
    struct stat found;
    if (file && stat(file, &found) == 0 && S_ISREG(found.st_mode) && !ls_is_shared_library(name))
        add_input(site, name);
    site->inputs.failed |= !file;
}

/* The linker's trace has a line for each file, in which some put a member after an archive. */
static void add_linked_inputs(ls_build_site *site, const char *folder, char *trace) {
    char *rest;
    for (char *line = strtok_r(trace, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *member = strstr(line, ".a(");
        if (member) member[strlen(".a")] = '\0';
        add_input_if_file(site, folder, line);
    }
}

static ls_status list_inputs(ls_build_site *site, const step *job, char *trace, ls_error *error) {
    const ls_toolchain *toolchain = job->toolchain;
    if (job->unit.file) add_input(site, job->unit.file);
    LS_AUTO(char) *depfile = ls_file_join(site->scratch, "inputs.d");
    if (!depfile) return ls_fail_memory(error);
    LS_AUTO_TEXT rule = {0};
    LS_AUTO_WORDS headers = {0};
    if (access(depfile, F_OK) == 0) LS_TRY(ls_file_read(&rule, depfile, LONGEST_OUTPUT, error));
    ls_depfile_read(&headers, ls_text_string(&rule));
    for (size_t i = 0; i < headers.count; i++) add_input(site, headers.items[i]);
    for (const char *const *object = job->objects; object && *object; object++)
        add_input_if_file(site, toolchain->folder, *object);
    if (trace) add_linked_inputs(site, toolchain->folder, trace);
    for (size_t i = 1; i < toolchain->compile.count; i++) {
        const char *word = toolchain->compile.items[i];
        if (*word != '-') add_input_if_file(site, toolchain->folder, word + (*word == '@'));
    }
    return headers.failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status fail_build(const step *job, ls_capture *capture, ls_error *error) {
    ls_text *words = capture->err.length ? &capture->err : &capture->out;
    if (capture->timed_out) ls_text_printf(words, "it did not end in %d seconds", BUILD_SECONDS);
    if (!words->length) ls_text_add_wait_status(words, capture->wait_status);
    while (words->length && words->data[words->length - 1] == '\n')
        ls_text_truncate(words, words->length - 1);
    const char *text = ls_text_string(words);
    /* Warnings must not push the first error out of the message. */
    const char *first_error = strstr(text, "error: ");
    if (first_error && (size_t)(first_error - text) > sizeof error->message / 2)
        for (text = first_error; text > words->data && text[-1] != '\n';) text--;
    const char *subject = job->unit.thunk ? "the thunk" : "the objects";
    return ls_fail(error, LS_E_BUILD, "cannot build %s with %s:\n%s",
                   job->unit.file ? job->unit.file : subject, job->toolchain->description, text);
}

static ls_status run_compiler(ls_build_site *site, const void *user, ls_error *error) {
    const step *job = user;
    if (job->unit.thunk) LS_TRY(write_thunk(site->scratch, job->unit.thunk, error));
    LS_AUTO_WORDS words = {0};
    add_command(&words, job, site->scratch, site->output);
    /* What a killed compiler leaves behind then goes with the scratch folder. */
    LS_AUTO(char) *temporary = ls_format("TMPDIR=%s", site->scratch);
    if (words.failed || !temporary) return ls_fail_memory(error);
    const ls_command command = {.argv = ls_words_list(&words),
                                .environment = (const char *[]){temporary, NULL},
                                .folder = job->toolchain->folder,
                                .scratch = site->scratch};
    LS_AUTO_CAPTURE capture = {.timeout = BUILD_SECONDS, .limit = LONGEST_OUTPUT};
    LS_TRY(ls_process_run(&capture, &command, error));
    if (!ls_capture_succeeded(&capture)) return fail_build(job, &capture, error);
    return list_inputs(site, job, capture.out.data, error);
}

static ls_status run_step(char **out, const step *job, ls_error *error) {
    const ls_toolchain *toolchain = job->toolchain;
    LS_AUTO_WORDS command = {0}, key = {0};
    add_command(&command, job, "", "");
    add_words(&key, toolchain->identity, toolchain->version);
    ls_words_add(&key, job->unit.thunk ? job->unit.thunk : "");
    ls_toolchain_add_key(&key, toolchain, &command);
    const char *linked = job->product == LS_PRODUCT_MODULE ? ".so" : ".exe";
    const ls_recipe recipe = {.key = &key,
                              .folder = toolchain->folder,
                              .extension = job->objects ? linked : ".o",
                              .is_build = true,
                              .make = run_compiler,
                              .user = job};
    return ls_cache_get(out, toolchain->cache, &recipe, error);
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
