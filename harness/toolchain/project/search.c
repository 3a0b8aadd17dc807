/* Finding the files of a project that define some symbols, without building the project. Only an
 * object's own symbols decide. The look of the sources says which to compile, and in what order. */
#include "toolchain/project/project.h"

#include "base/error.h"
#include "base/file.h"
#include "toolchain/link/symbols.h"
#include "toolchain/step.h"
#include <string.h>

/* Of the files whose own text shows no definition, as where a macro makes the name. */
enum { MOST_PREPROCESSED = 300 };

typedef struct lead {
    const ls_entry *entry;
    ls_likeness likeness;
    size_t kinship; /* With the side's own file, by their outputs. */
} lead;

typedef struct search {
    const ls_toolchain *side;
    const ls_words *symbols;
    ls_words names; /* What the source calls each symbol; "" once it is found. */
    size_t left;
    ls_parts *parts;
    ls_text *obstacle;
    lead *leads;
    size_t lead_count;
    size_t least_kinship;
    ls_likeness least_likeness;
} search;

static void clear_search(search *all) {
    ls_words_clear(&all->names);
    free(all->leads);
}

static ls_likeness likeness_of(const search *all, const ls_text *text,
                               const ls_language *language) {
    ls_likeness best = LS_NOT_NAMED;
    for (size_t i = 0; i < all->names.count && best != LS_SEEMS_DEFINED; i++) {
        const char *source = ls_text_string(text), *name = all->names.items[i];
        const ls_likeness own = !language->names_symbol ? ls_source_likeness(source, name)
                                : language->names_symbol(source, name) ? LS_NAMED
                                                                       : LS_NOT_NAMED;
        if (own > best) best = own;
    }
    return best == LS_NAMED && !language->dialect ? LS_SEEMS_DEFINED : best;
}

static ls_status read_likeness(ls_likeness *out, const search *all, const ls_entry *entry,
                               ls_error *error) {
    LS_AUTO_TEXT text = {0};
    const ls_status status = ls_file_read(&text, entry->file, LS_MAX_HELD_BYTES, error);
    *out = likeness_of(all, &text, entry->language);
    return status;
}

static int most_likely_first(const void *left, const void *right) {
    const lead *a = left, *b = right;
    if (a->likeness != b->likeness) return a->likeness > b->likeness ? -1 : 1;
    if (a->kinship != b->kinship) return a->kinship > b->kinship ? -1 : 1;
    return a->entry < b->entry ? -1 : 1;
}

static ls_status find_leads(search *all, ls_error *error) {
    const ls_project *project = all->side->project;
    all->leads = calloc(project->database->count, sizeof *all->leads);
    if (!all->leads) return ls_fail_memory(error);
    for (size_t i = 0; i < project->database->count; i++) {
        const ls_entry *entry = &project->database->entries[i];
        lead next = {entry, .kinship = project->home
                                           ? ls_common_length(entry->output, project->home->output)
                                           : 0};
        /* In other languages a call looks like a definition, and all would be compiled. */
        if (next.kinship < all->least_kinship || (all->least_likeness && !entry->language->dialect))
            continue;
        /* A file that the build would generate is not there yet. */
        const ls_status status = read_likeness(&next.likeness, all, entry, error);
        if (status == LS_E_MEMORY) return status;
        if (status == LS_OK && next.likeness >= all->least_likeness)
            all->leads[all->lead_count++] = next;
    }
    qsort(all->leads, all->lead_count, sizeof *all->leads, most_likely_first);
    return LS_OK;
}

static ls_status take_if_needed(search *all, const ls_toolchain *toolchain, const ls_entry *entry,
                                ls_error *error) {
    LS_AUTO(char) *object = NULL;
    LS_AUTO_WORDS defined = {0};
    const ls_step step = {
        toolchain, LS_PRODUCT_MODULE, {entry->file, .side = all->side}, .is_divided = true};
    LS_TRY(ls_step_run(&object, &step, error));
    LS_TRY(ls_symbols_defined(&defined, NULL, object, error));
    if (ls_list_contains(ls_words_list(&all->parts->objects), object)) return LS_OK;
    const size_t left = all->left;
    for (size_t i = 0; i < all->names.count; i++) {
        if (!*all->names.items[i] ||
            !ls_list_contains(ls_words_list(&defined), all->symbols->items[i]))
            continue;
        *all->names.items[i] = '\0';
        all->left--;
    }
    if (all->left == left) return LS_OK;
    ls_parts *parts = all->parts;
    if (!LS_GROW(parts->entries, parts->entry_capacity, parts->entry_count + 1))
        return ls_fail_memory(error);
    parts->entries[parts->entry_count++] = entry;
    ls_parts_add(parts, object, toolchain->language);
    return parts->objects.failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status follow(search *all, const lead *next, ls_error *error) {
    const ls_entry *entry = next->entry;
    ls_likeness likeness = LS_SEEMS_DEFINED;
    /* What it seemed to define may have been found since. */
    if (next->likeness == LS_SEEMS_DEFINED) LS_TRY(read_likeness(&likeness, all, entry, error));
    if (likeness != LS_SEEMS_DEFINED && !entry->language->dialect) return LS_OK;
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    LS_TRY(ls_toolchain_of_entry(&toolchain, all->side, entry, error));
    if (next->likeness != LS_SEEMS_DEFINED && entry->language->dialect) {
        LS_AUTO_TEXT text = {0};
        LS_TRY(ls_toolchain_preprocess(&text, toolchain, entry->file, error));
        likeness = likeness_of(all, &text, entry->language);
    }
    return likeness == LS_SEEMS_DEFINED ? take_if_needed(all, toolchain, entry, error) : LS_OK;
}

static ls_status follow_leads(search *all, ls_error *error) {
    size_t preprocessed = 0;
    for (size_t i = 0; i < all->lead_count && all->left; i++) {
        const lead *next = &all->leads[i];
        if (next->likeness != LS_SEEMS_DEFINED && preprocessed++ == MOST_PREPROCESSED) {
            ls_text_printf(all->obstacle, "\nThe search ended after the likeliest %zu files.", i);
            break;
        }
        ls_error problem;
        const ls_status status = follow(all, next, &problem);
        if (status == LS_E_MEMORY) return ls_fail_memory(error);
        if (status != LS_OK && !all->obstacle->length)
            ls_text_printf(all->obstacle, "\nA file was passed over: %s", problem.message);
    }
    return LS_OK;
}

static ls_status run_search(search *all, ls_error *error) {
    LS_TRY(ls_symbols_identifiers(&all->names, all->symbols, error));
    LS_TRY(find_leads(all, error));
    return follow_leads(all, error);
}

ls_status ls_project_provide(ls_parts *parts, ls_text *obstacle, const ls_toolchain *side,
                             const ls_words *symbols, ls_error *error) {
    __attribute__((cleanup(clear_search)))
    search all = {side, symbols, .left = symbols->count, .parts = parts, .obstacle = obstacle};
    return run_search(&all, error);
}

/* CMake and Meson give each target a folder for its objects. */
static size_t target_length(const ls_entry *entry) {
    const char *end = entry ? strstr(entry->output, ".dir/") : NULL;
    if (entry && !end) end = strstr(entry->output, ".p/");
    return end ? (size_t)(strchr(end, '/') - entry->output) + 1 : 0;
}

ls_status ls_project_override(ls_parts *parts, const ls_toolchain *side, const ls_words *symbols,
                              ls_error *error) {
    LS_AUTO_TEXT ignored = {0};
    __attribute__((cleanup(clear_search)))
    search all = {side,
                  symbols,
                  .left = symbols->count,
                  .parts = parts,
                  .obstacle = &ignored,
                  .least_kinship = target_length(side->project->home),
                  .least_likeness = LS_SEEMS_DEFINED};
    return run_search(&all, error);
}
