#include "toolchain/link/loader.h"

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "toolchain/reads/reads.h"
#include <gnu/lib-names.h>
#include <string.h>
#include <unistd.h>

enum { TOOL_SECONDS = 600, LONGEST_OUTPUT = 1 << 24 };

typedef struct subject {
    const char *file, *folder;
    bool is_module;    /* The worker's own libraries are then there first. */
    ls_inputs *inputs; /* For the places where the loader looks; or NULL. */
} subject;

/* In pairs: a name that is needed, and the file that it leads to, or "" if there is none. Gives no
 * pairs for what this loader cannot load, such as another machine's code. */
static ls_status list_needs(ls_words *out, const subject *asked, bool heeds_library_path,
                            ls_error *error) {
    LS_AUTO(char) *worker = NULL;
    if (asked->is_module) LS_TRY(ls_helper_file(&worker, "lockstep-worker", error));
    LS_AUTO_WORDS argv = {0}, environment = {0}, lines = {0}, programs = {0};
    ls_words_add(&argv, ls_loader_file());
    /* A list of libraries to preload cannot hold a name with a space or a colon. */
    if (worker) ls_words_add_all(&argv, (const char *[]){"--preload", "/proc/self/fd/0", NULL});
    ls_words_add(&argv, worker ? worker : asked->file);
    ls_words_add(&environment, "LD_TRACE_LOADED_OBJECTS=1");
    if (!heeds_library_path) ls_words_add(&environment, "LD_LIBRARY_PATH=");
    if (asked->inputs) ls_reads_watch_programs(&environment, asked->inputs->scratch);
    if (argv.failed || environment.failed) return ls_fail_memory(error);
    LS_AUTO_CAPTURE capture = {
        .input = worker ? asked->file : NULL, .timeout = TOOL_SECONDS, .limit = LONGEST_OUTPUT};
    const ls_command command = {.argv = ls_words_list(&argv),
                                .environment = ls_words_list(&environment),
                                .folder = asked->folder};
    LS_TRY(ls_process_run(&capture, &command, error));
    if (asked->inputs) ls_reads_add_loaded(asked->inputs, &programs);
    ls_words_add_parts(&lines, capture.out.data, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        char *name = lines.items[i] + 1, *address = strrchr(name, '(');
        char *arrow = strstr(name, " => ");
        if (address && address > name) address[-1] = '\0';
        if (arrow) *arrow = '\0';
        LS_AUTO(char) *file = ls_file_join(asked->folder, arrow ? arrow + strlen(" => ") : name);
        ls_words_add(out, name);
        ls_words_add(out, address ? file : "");
    }
    return out->failed || lines.failed ? ls_fail_memory(error) : LS_OK;
}

static const char *find_need(const ls_words *needs, const char *name) {
    for (size_t i = 0; i < needs->count; i += 2)
        if (strcmp(needs->items[i], name) == 0) return needs->items[i + 1];
    return NULL;
}

/* A library's own run path comes after LD_LIBRARY_PATH, and nothing that we link can mend that. */
static ls_status check_run_paths(const subject *asked, const ls_words *needs, ls_error *error) {
    LS_AUTO_WORDS own = {0};
    if (getenv("LD_LIBRARY_PATH")) LS_TRY(list_needs(&own, asked, false, error));
    for (size_t i = 0; i < own.count; i += 2) {
        const char *meant = own.items[i + 1], *found = find_need(needs, own.items[i]);
        if (found && access(meant, F_OK) == 0 && !ls_is_system_file(meant) &&
            !ls_is_same_file(meant, found) && strchr(own.items[i], '/') == NULL)
            return ls_fail(error, LS_E_BUILD,
                           "LD_LIBRARY_PATH would have %s run in place of %s: take its folder out "
                           "of that variable",
                           found, meant);
    }
    return LS_OK;
}

ls_status ls_loader_check_library(const char *library, const char *folder, ls_error *error) {
    if (!getenv("LD_LIBRARY_PATH") || !strchr(library, '/')) return LS_OK;
    const subject asked = {.file = library, .folder = folder};
    LS_AUTO_WORDS needs = {0};
    LS_TRY(list_needs(&needs, &asked, true, error));
    return check_run_paths(&asked, &needs, error);
}

/* The name by which what is linked with a library asks for it; NULL if it has none of its own. */
static char *read_soname(const char *library) {
    LS_AUTO_CAPTURE capture = {.timeout = TOOL_SECONDS, .limit = LONGEST_OUTPUT};
    const ls_command command = {.argv = (const char *[]){"readelf", "-d", library, NULL}};
    if (ls_process_run(&capture, &command, NULL) != LS_OK) return NULL;
    const char *line = strstr(ls_text_string(&capture.out), "(SONAME)");
    const char *name = line ? strchr(line, '[') : NULL;
    return name ? strndup(name + 1, strcspn(name + 1, "]\n")) : NULL;
}

/* The loader lists these by their files, though they answer to their SONAME. */
static const char *find_preloaded(const ls_words *needs, const char *soname) {
    const char *preloaded = getenv("LD_PRELOAD");
    for (size_t i = 0; preloaded && i < needs->count; i += 2) {
        const char *file = needs->items[i + 1];
        LS_AUTO(char) *own = strstr(preloaded, needs->items[i]) ? read_soname(file) : NULL;
        if (own && strcmp(own, soname) == 0) return file;
    }
    return NULL;
}

/* What would be loaded in its place; NULL if it is loaded itself, or if nothing needs it. */
static const char *find_usurper(const ls_words *needs, const char *library) {
    for (size_t i = 0; i < needs->count; i += 2)
        if (ls_is_same_file(needs->items[i + 1], library)) return NULL;
    const char *name = ls_file_basename(library);
    if (!ls_is_system_file(library)) {
        LS_AUTO(char) *soname = read_soname(library);
        const char *found = find_need(needs, soname ? soname : name);
        return found || !soname ? found : find_preloaded(needs, soname);
    }
    /* There, libz.so stands for libz.so.1, unless it is a script that names the real one. */
    for (size_t i = 0; i < needs->count; i += 2)
        if (ls_after(needs->items[i], name) && !ls_is_system_file(needs->items[i + 1]))
            return needs->items[i + 1];
    return NULL;
}

/* A sysroot's C library, and stubs such as CUDA's, are there to be linked with and never run. A
 * compiler may keep one copy of its own libraries to link with, and another to load. */
static bool is_stand_in(const ls_toolchain *toolchain, const char *library, const char *folder) {
    if (strcmp(ls_file_basename(folder), "stubs") == 0) return true;
    for (size_t i = 0; i < toolchain->library_folders.count; i++)
        if (ls_is_same_file(toolchain->library_folders.items[i], folder)) return false;
    return ls_folder_holds(folder, "libgcc.a") ||
           (!ls_is_system_file(library) && ls_folder_holds(folder, LIBC_SO));
}

static ls_status fail_usurped(const char *library, const char *usurper, ls_error *error) {
    LS_AUTO(char) *soname = read_soname(library);
    const char *name = soname ? soname : ls_file_basename(library);
    if (strcmp(name, LIBM_SO) == 0 || strcmp(name, LIBC_SO) == 0)
        return ls_fail(error, LS_E_BUILD,
                       "%s would run in place of %s, since lockstep's worker needs a %s itself: "
                       "name the library as a side (%s:NAME), or check a program",
                       usurper, library, name, library);
    return ls_fail(error, LS_E_BUILD,
                   "%s would be loaded in place of %s, which was linked: put it in a folder of its "
                   "own under the name %s, and keep the other out of LD_PRELOAD",
                   *usurper ? usurper : "nothing", library, name);
}

ls_status ls_loader_check_build(ls_words *remedy, const ls_toolchain *toolchain, ls_product product,
                                const ls_words *linked, ls_build_site *site, ls_error *error) {
    const subject asked = {site->output, toolchain->folder, product == LS_PRODUCT_MODULE,
                           &site->inputs};
    /* Given a static program, the loader would run it. */
    if (!asked.is_module && !ls_loader_starts(site->output)) return LS_OK;
    LS_AUTO_WORDS needs = {0}, system_folders = {0};
    LS_TRY(list_needs(&needs, &asked, true, error));
    ls_status status = LS_OK;
    for (const char *const *library = ls_words_list(linked); *library; library++) {
        LS_AUTO(char) *folder = ls_file_folder(*library);
        if (!folder) return ls_fail_memory(error);
        if (!ls_is_shared_library(*library) || is_stand_in(toolchain, *library, folder)) continue;
        const char *usurper = find_usurper(&needs, *library);
        if (usurper) status = fail_usurped(*library, usurper, error);
        if (!ls_is_system_file(*library))
            ls_words_add(remedy, folder);
        else if (usurper)
            ls_words_add(&system_folders, folder);
    }
    ls_words_add_all(remedy, ls_words_list(&system_folders));
    if (remedy->failed || system_folders.failed) return ls_fail_memory(error);
    return status == LS_OK ? check_run_paths(&asked, &needs, error) : status;
}
