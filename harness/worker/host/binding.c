#include "worker/host/binding.h"

#include "worker/host/host.h"
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct link_map *object_of(void *handle) {
    struct link_map *object = NULL;
    dlinfo(handle, RTLD_DI_LINKMAP, &object);
    return object;
}

static const struct link_map *owner_of(const void *address) {
    struct link_map *owner = NULL;
    Dl_info info;
    return address && dladdr1(address, &info, (void **)&owner, RTLD_DL_LINKMAP) ? owner : NULL;
}

/* The last of the worker's own objects. Those after it came with the code under test. */
static const struct link_map *last_of_worker;

static const struct link_map *last_object(void) {
    const struct link_map *object = object_of(dlopen(NULL, RTLD_NOW));
    while (object->l_next) object = object->l_next;
    return object;
}

static bool defines(const struct link_map *object, const char *symbol) {
    void *handle = dlopen(object->l_name, RTLD_NOW | RTLD_NOLOAD);
    return handle && owner_of(dlsym(handle, symbol)) == object;
}

static const struct link_map *find_replacement(const char *symbol) {
    for (const struct link_map *object = last_of_worker->l_next; object; object = object->l_next)
        if (!strstr(object->l_name, "/libubsan.") && defines(object, symbol)) return object;
    return NULL;
}

static ElfW(Xword) dynamic_value(const struct link_map *object, ElfW(Sxword) tag) {
    for (const ElfW(Dyn) *entry = object->l_ld; entry->d_tag; entry++)
        if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
}

/* The loader has already relocated these entries on most machines, but not on all. */
static const void *dynamic_table(const struct link_map *object, ElfW(Sxword) tag) {
    const ElfW(Addr) value = dynamic_value(object, tag);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (const void *)(value >= object->l_addr ? value : value + object->l_addr);
}

/* As opposed to a sanitizer's runtime, which is there to stand in for functions. */
static bool is_preloaded_by_user(const struct link_map *object) {
    const char *preloaded = getenv("LD_PRELOAD"), *name = basename(object->l_name);
    return preloaded && *name && strstr(preloaded, name) && !strstr(name, "libasan.") &&
           !strstr(name, "libclang_rt.");
}

static void refuse_if_replaced(const char *symbol) {
    const struct link_map *found = owner_of(dlsym(RTLD_DEFAULT, symbol));
    if (!found) return;
    const bool is_of_libc = dlsym(dlopen(LIBM_SO, RTLD_NOW | RTLD_NOLOAD), symbol) != NULL;
    const struct link_map *meant =
        is_of_libc || is_preloaded_by_user(found) ? find_replacement(symbol) : NULL;
    if (meant)
        ls_host_refuse("the %s of %s would run in place of that of %s: check it without "
                       "LD_PRELOAD, and without a sanitizer",
                       symbol, found->l_name, meant->l_name);
}

static void check_references(const struct link_map *object, ElfW(Sxword) table,
                             ElfW(Sxword) table_size) {
    const ElfW(Rela) *relocations = dynamic_table(object, table);
    const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    for (size_t i = 0; i < dynamic_value(object, table_size) / sizeof *relocations; i++) {
        const ElfW(Word) name = symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
        if (name) refuse_if_replaced(names + name);
    }
}

static void refuse_replacements(void) {
    for (const struct link_map *object = last_of_worker->l_next; object; object = object->l_next) {
        check_references(object, DT_JMPREL, DT_PLTRELSZ);
        check_references(object, DT_RELA, DT_RELASZ);
    }
}

/* libc would go on handing out blocks that such a library's free() cannot take. */
static void refuse_second_allocator(void *handle) {
    const struct link_map *owner = owner_of(dlsym(handle, "malloc"));
    if (owner && owner != object_of(handle) && owner == find_replacement("malloc"))
        ls_host_refuse("%s replaces malloc, but the C library would go on using its own: set "
                       "LD_PRELOAD to that file, or link without it",
                       owner->l_name);
}

void *ls_binding_open(const char *file) {
    if (!last_of_worker) last_of_worker = last_object();
    /* Deep binding puts the code's own libraries before the worker's libc and libm. It would also
     * go round a preloaded library, so sanitizers forbid it. */
    const char *preloaded = getenv("LD_PRELOAD");
    const bool is_deep = !preloaded || !*preloaded;
    void *handle = dlopen(file, RTLD_NOW | RTLD_LOCAL | (is_deep ? RTLD_DEEPBIND : 0));
    if (!handle) {
        const char *reason = dlerror();
        const bool is_text =
            strstr(reason, "invalid ELF header") || strstr(reason, "file too short");
        ls_host_refuse("%s%s", reason,
                       is_text
                           ? "\nIt is not a shared library. Files such as libm.so and libc.so are "
                             "linker scripts: name the library that they stand for, as libm.so.6."
                           : "");
    }
    if (is_deep)
        refuse_second_allocator(handle);
    else
        refuse_replacements();
    return handle;
}

void ls_binding_report(void *handle, const void *function) {
    ls_host_loaded *loaded = &ls_board->loaded;
    const struct link_map *library = object_of(handle);
    loaded->offset = (uintptr_t)function - library->l_addr;
    int length = snprintf(loaded->files, sizeof loaded->files, "%s\n", library->l_name);
    for (const struct link_map *object = last_of_worker->l_next;
         object && (size_t)length < sizeof loaded->files; object = object->l_next)
        if (object != library)
            length += snprintf(loaded->files + length, sizeof loaded->files - (size_t)length,
                               "%s\n", object->l_name);
}
