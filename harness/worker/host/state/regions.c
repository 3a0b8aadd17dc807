#include "worker/host/state/regions.h"

#include "worker/host/host.h"
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Their variables describe threads and open files, which cannot be put back by copying. */
static const char *const runtime_libraries[] = {
    "libgomp.",  "libomp.",     "libiomp5.",    "libgcc_s.",    "libstdc++.",
    "libubsan.", "libclang_rt", "libgfortran.", "libquadmath.", NULL};

static const char *const stateful_functions[] = {
    "rand",    "srand",       "random", "srandom",  "initstate", "setstate", "drand48", "lrand48",
    "mrand48", "srand48",     "seed48", "lcong48",  "strtok",    "hcreate",  "hsearch", "getopt",
    "setenv",  "getopt_long", "putenv", "unsetenv", "setlocale", NULL};

/* From the ELF ABI for thread-local storage. It allocates a module's block on first use. */
typedef struct tls_index {
    unsigned long module, offset;
} tls_index;
void *__tls_get_addr(tls_index *index);
#ifdef __riscv
#define BLOCK_START (-0x800UL) /* Its offsets count from this far into the block. */
#else
#define BLOCK_START 0
#endif

static bool is_stateful(const char *function) {
    for (const char *const *name = stateful_functions; *name; name++)
        if (strcmp(function, *name) == 0) return true;
    return false;
}

static bool is_runtime(const char *file) {
    for (const char *const *prefix = runtime_libraries; *prefix; prefix++)
        if (strncmp(basename(file), *prefix, strlen(*prefix)) == 0) return true;
    return false;
}

static char *address_in(const struct dl_phdr_info *object, ElfW(Addr) offset) {
    return (char *)(object->dlpi_addr + offset); // NOLINT(performance-no-int-to-ptr)
}

static const ElfW(Phdr) * find_segment(const struct dl_phdr_info *object, ElfW(Word) type) {
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == type) return &object->dlpi_phdr[i];
    return NULL;
}

static ElfW(Xword) dynamic_value(const struct dl_phdr_info *object, ElfW(Sxword) tag) {
    const ElfW(Phdr) *segment = find_segment(object, PT_DYNAMIC);
    if (!segment) return 0;
    for (const ElfW(Dyn) *entry = (void *)address_in(object, segment->p_vaddr); entry->d_tag;
         entry++)
        if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
}

/* The loader has already relocated these entries on most machines, but not on all. */
static const void *dynamic_table(const struct dl_phdr_info *object, ElfW(Sxword) tag) {
    const ElfW(Addr) value = dynamic_value(object, tag);
    return address_in(object, value >= object->dlpi_addr ? value - object->dlpi_addr : value);
}

static bool refers_to_stateful(const struct dl_phdr_info *object, ElfW(Sxword) table,
                               ElfW(Sxword) table_size) {
    const ElfW(Rela) *relocations = dynamic_table(object, table);
    const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    const size_t count = dynamic_value(object, table_size) / sizeof *relocations;
    for (size_t i = 0; i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        if (symbol->st_name && symbol->st_shndx == SHN_UNDEF &&
            is_stateful(names + symbol->st_name))
            return true;
    }
    return false;
}

static void add(ls_region_list *list, void *start, size_t size) {
    if (list->count == LS_MAX_REGIONS)
        ls_host_refuse("it loads more than %d segments of libraries", LS_MAX_REGIONS);
    if (size) list->items[list->count++] = (ls_region){start, size};
}

static void add_variables(ls_region_list *list, const struct dl_phdr_info *object) {
    const ElfW(Phdr) *constant = find_segment(object, PT_GNU_RELRO);
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) continue;
        ElfW(Addr) start = segment->p_vaddr;
        const ElfW(Addr) end = start + segment->p_memsz;
        if (constant && constant->p_vaddr == start) start += constant->p_memsz;
        if (start < end) add(list, address_in(object, start), end - start);
    }
}

static void add_own_object(ls_regions *regions, const struct dl_phdr_info *object) {
    add_variables(&regions->own, object);
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD)
            add(&regions->images, address_in(object, segment->p_vaddr), segment->p_memsz);
        if (segment->p_type == PT_TLS && segment->p_memsz)
            add(&regions->own, __tls_get_addr(&(tls_index){object->dlpi_tls_modid, BLOCK_START}),
                segment->p_memsz);
    }
    regions->uses_libc_state |= refers_to_stateful(object, DT_JMPREL, DT_PLTRELSZ) ||
                                refers_to_stateful(object, DT_RELA, DT_RELASZ);
}

typedef struct walk {
    ls_regions *regions; /* NULL to count the objects and no more. */
    size_t seen;
} walk;

static int visit(struct dl_phdr_info *object, size_t size, void *user) {
    (void)size;
    walk *progress = user;
    const size_t position = progress->seen++;
    ls_regions *regions = progress->regions;
    if (!regions) return 0;
    if (strcmp(basename(object->dlpi_name), LIBC_SO) == 0) add_variables(&regions->libc, object);
    if (position >= regions->earlier_objects && !is_runtime(object->dlpi_name))
        add_own_object(regions, object);
    return 0;
}

void ls_regions_begin(ls_regions *regions) {
    /* Keeps all that malloc() hands out in one region, which never shrinks. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TRIM_THRESHOLD, -1);
    void *sample = malloc(1);
    regions->heap_start = (char *)sbrk(0) - mallinfo2().arena;
    /* Where the break cannot move, as under qemu 10, malloc() takes its memory from elsewhere. */
    if (!ls_region_holds(ls_regions_heap(regions), (uintptr_t)sample))
        regions->heap_start = sbrk(0);
    free(sample);
    regions->heap_is_hidden = dlsym(RTLD_DEFAULT, "__asan_init") != NULL;
    walk counting = {0};
    dl_iterate_phdr(visit, &counting);
    regions->earlier_objects = counting.seen;
}

void ls_regions_find(ls_regions *regions, const char *symbol) {
    regions->uses_libc_state = is_stateful(symbol);
    dl_iterate_phdr(visit, &(walk){.regions = regions});
}

ls_region ls_regions_heap(const ls_regions *regions) {
    return (ls_region){regions->heap_start, (size_t)((char *)sbrk(0) - regions->heap_start)};
}

bool ls_regions_miss_heap(const ls_regions *regions) {
    return regions->heap_is_hidden || mallinfo2().arena > ls_regions_heap(regions).size;
}

bool ls_is_loaders_record(uintptr_t address) {
    const struct link_map *record = _r_debug.r_map;
    while (record && (uintptr_t)record != address) record = record->l_next;
    return record != NULL;
}

bool ls_region_holds(ls_region region, uintptr_t address) {
    return address - (uintptr_t)region.start < region.size;
}

bool ls_region_list_holds(const ls_region_list *list, uintptr_t address) {
    for (size_t i = 0; i < list->count; i++)
        if (ls_region_holds(list->items[i], address)) return true;
    return false;
}
