#include "worker/host/module.h"

#include "worker/host/binding.h"
#include "worker/host/host.h"
#include "worker/host/threads/openmp.h"
#include <dlfcn.h>
#include <link.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OMP_PAUSE_SOFT = 1, THREAD_EXIT_MILLISECONDS = 200 };

static void *find_prefixed(void *handle, const char *prefix, const char *name) {
    char *symbol;
    if (asprintf(&symbol, "%s%s", prefix, name) < 0) ls_host_refuse("out of memory");
    void *address = dlsym(handle, symbol);
    free(symbol);
    return address;
}

typedef struct definition {
    void *address;
    const ElfW(Sym) * entry; /* NULL for the target of an ifunc. */
    const char *elsewhere;   /* The dependency that defines it, if the object itself does not. */
} definition;

static definition find_definition(void *handle, const char *symbol) {
    definition found = {.address = dlsym(handle, symbol)};
    struct link_map *object = NULL, *origin = NULL;
    Dl_info info;
    dlinfo(handle, RTLD_DI_LINKMAP, &object);
    if (!found.address || !dladdr1(found.address, &info, (void **)&origin, RTLD_DL_LINKMAP))
        return found;
    if (origin != object) found.elsewhere = info.dli_fname;
    dladdr1(found.address, &info, (void **)&found.entry, RTLD_DL_SYMENT);
    return found;
}

static bool is_data(const definition *found) {
    return found->entry && ELF64_ST_TYPE(found->entry->st_info) == STT_OBJECT;
}

static void *find_function(void *handle, const char *library, const char *symbol) {
    const definition found = find_definition(handle, symbol);
    if (!found.address)
        ls_host_refuse("%s exports no symbol %s; `nm -D --defined-only` lists those that it has",
                       library, symbol);
    if (found.elsewhere)
        ls_host_refuse("%s does not define %s, but takes it from %s: name that library instead",
                       library, symbol, found.elsewhere);
    if (is_data(&found)) ls_host_refuse("%s in %s is a variable, not a function", symbol, library);
    return found.address;
}

static ls_module_variable find_variable(void *thunks, void *owner, const char *name) {
    ls_module_variable variable = {0};
    ls_host_locator locate;
    *(void **)&locate = find_prefixed(thunks, LS_HOST_VARIABLE_PREFIX, name);
    if (locate) {
        variable.address = locate(&variable.size);
        return variable;
    }
    const definition found = find_definition(owner, name);
    /* The variables of a library that the code brought count as its own, but not the worker's. */
    const bool is_foreign = found.elsewhere && found.address == dlsym(RTLD_DEFAULT, name);
    if (is_foreign || !is_data(&found)) return variable;
    return (ls_module_variable){found.address, found.entry->st_size};
}

static size_t count_marked(char *const *words, char mark) {
    size_t count = 0;
    while (words[count] && *words[count] == mark) count++;
    return count;
}

static void find_pointees(ls_module *module, void *thunks, void *owner, char *const *words) {
    module->function_count = count_marked(words, '&');
    module->functions = ls_host_map(module->function_count * sizeof *module->functions,
                                    PROT_READ | PROT_WRITE, MAP_PRIVATE);
    for (size_t i = 0; i < module->function_count; i++) {
        const char *name = words[i] + 1;
        void *const *exported = find_prefixed(thunks, LS_HOST_FUNCTION_PREFIX, name);
        const definition found = find_definition(owner, name);
        module->functions[i] = exported ? *exported : is_data(&found) ? NULL : found.address;
        if (!module->functions[i])
            ls_host_refuse("an --arg points to &%s, but this side has no such function", name);
    }
}

/* Returns their number. */
static size_t find_steps(ls_module *module, void *thunks, void *owner, const char *library,
                         char *const *words) {
    const size_t count = count_marked(words, '+');
    module->steps = ls_host_map(count * sizeof *module->steps, PROT_READ | PROT_WRITE, MAP_PRIVATE);
    for (size_t i = 0; i < count; i++) {
        ls_module_step *step = &module->steps[i];
        const char *name = words[i] + 1;
        if (*library) *(void **)&step->target = find_function(owner, library, name);
        *(void **)&step->thunk = find_prefixed(thunks, LS_HOST_CALL_PREFIX, name);
        if (!step->thunk) ls_host_refuse("there is no thunk for %s", name);
        step->thunk(step->target, NULL, &step->target);
    }
    return count;
}

/* What is printed here shows only if the function does not return. */
static void set_up(const ls_module *module, void *thunks, void *owner, const char *name) {
    ls_host_function function;
    void *const *exported = find_prefixed(thunks, LS_HOST_SETUP_PREFIX, name);
    const definition found = find_definition(owner, name);
    *(void **)&function = exported ? *exported : is_data(&found) ? NULL : found.address;
    if (!function) return;
    dprintf(STDERR_FILENO, "in %s(), which --setup names\n", name);
    function();
    ls_host_clear_output();
    ls_module_prepare_fork(module);
    ls_board->loaded.was_set_up = true;
}

void ls_module_load(ls_module *module, char *const *words) {
    const char *library = words[1];
    char *const *functions = words + 3, *const *names = words + LS_MODULE_FIXED_WORDS;
    *module = (ls_module){.symbol = words[2]};
    /* The library comes first, so that what the thunks were linked with cannot stand in for what
     * it needs. */
    void *owner = ls_binding_open(*library ? library : words[0]);
    if (*library) {
        void *target = find_function(owner, library, module->symbol);
        ls_binding_report(owner, target);
        *(void **)&module->targets[LS_HOST_FORWARD] = target;
    }
    void *thunks = *library ? ls_binding_open(words[0]) : owner;
    for (int pass = 0; pass < LS_HOST_PASSES && *functions[pass]; pass++) {
        void *thunk = find_prefixed(thunks, LS_HOST_CALL_PREFIX, functions[pass]);
        if (!thunk) ls_host_refuse("%s has no thunk for %s", words[0], functions[pass]);
        *(void **)&module->thunks[pass] = thunk;
        module->thunks[pass](module->targets[pass], NULL, &module->targets[pass]);
    }
    while (names[module->variable_count] && !strchr("&+!", *names[module->variable_count]))
        module->variable_count++;
    module->variables = ls_host_map(module->variable_count * sizeof *module->variables,
                                    PROT_READ | PROT_WRITE, MAP_PRIVATE);
    for (size_t i = 0; i < module->variable_count; i++)
        module->variables[i] = find_variable(thunks, owner, names[i]);
    find_pointees(module, thunks, owner, names + module->variable_count);
    char *const *rest = names + module->variable_count + module->function_count;
    rest += find_steps(module, thunks, owner, library, rest);
    *(void **)&module->pause_openmp = dlsym(owner, "omp_pause_resource_all");
    ls_board->loaded.has_openmp = ls_openmp_find(owner);
    if (*rest) set_up(module, thunks, owner, *rest + 1);
}

void ls_module_prepare_fork(const ls_module *module) {
    if (module->pause_openmp) module->pause_openmp(OMP_PAUSE_SOFT);
}

bool ls_module_keeps_threads(const ls_module *module) {
    if (!ls_host_has_threads()) return false;
    ls_module_prepare_fork(module);
    const pid_t child = fork();
    if (child == 0) _exit(0);
    if (child > 0) waitpid(child, NULL, 0);
    for (int waited = 0; waited < THREAD_EXIT_MILLISECONDS && ls_host_has_threads(); waited++)
        poll(NULL, 0, 1);
    return ls_host_has_threads();
}
