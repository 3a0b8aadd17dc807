#include "toolchain/project/database.h"

#include "base/error.h"
#include "base/file.h"
#include "format/json/json.h"
#include "toolchain/words.h"
#include "value/value.h"
#include <string.h>
#include <unistd.h>

#define DATABASE_NAME "compile_commands.json"

size_t ls_common_length(const char *one, const char *other) {
    size_t length = 0;
    while (one[length] && one[length] == other[length]) length++;
    return length;
}

/* How many words to leave out, starting with this one. */
static size_t unwanted_length(const char *const *word, const ls_language *language) {
    static const char *const with_value[] = {"-o", "-MF", "-MT", "-MQ", "-MJ", "-J", NULL};
    static const char *const whole[] = {"-c",  "--",           "-MD",           "-MMD",
                                        "-MP", "-fmodules-ts", "-Winvalid-pch", "-pedantic-errors",
                                        NULL};
    static const char *const families[] = {
        "-Werror",   "-flto", "-fmodule-mapper=", "-fdeps-", "-Wp,-MD,",
        "-Wp,-MMD,", "-J",    "-save-temps",      NULL};
    static const char *const precompiled[] = {"-Xclang", "-include-pch", "-Xclang"};
    size_t matched = 0;
    while (matched < LS_LENGTH_OF(precompiled) && word[matched] &&
           strcmp(word[matched], precompiled[matched]) == 0)
        matched++;
    if (matched == LS_LENGTH_OF(precompiled) && word[matched]) return matched + 1;
    if (language == &ls_language_nasm && strcmp(*word, "-MD") == 0 && word[1] && *word[1] != '-')
        return 2;
    if (ls_list_contains(with_value, *word)) return word[1] ? 2 : 1;
    return ls_list_contains(whole, *word) || ls_starts_with_any(*word, families) ||
           (**word == '@' && ls_file_has_extension(*word, ".modmap"));
}

static bool names_file(const char *word, const ls_entry *entry, const char *written) {
    if (strcmp(word, written) == 0) return true;
    if (*word == '-' || strcmp(ls_file_basename(word), ls_file_basename(written)) != 0)
        return false;
    LS_AUTO(char) *file = ls_file_join(entry->folder, word);
    return ls_is_same_file(file, entry->file);
}

static void take_command(ls_entry *entry, const char *const *word, const char *written) {
    static const char *const launchers[] = {"ccache", "sccache", "distcc", NULL};
    const char *output = "";
    while (word[1] && *word[1] != '-' && ls_list_contains(launchers, ls_file_basename(*word)))
        word++;
    ls_words_add(&entry->command, *word++);
    while (*word) {
        if (strcmp(*word, "-o") == 0 && word[1]) output = word[1];
        const size_t unwanted = unwanted_length(word, entry->language);
        if (!unwanted && !names_file(*word, entry, written)) ls_words_add(&entry->command, *word);
        word += unwanted ? unwanted : 1;
    }
    entry->output = strdup(output);
}

static const char *string_in(const ls_value *value) {
    return value && ls_value_kind(value) == LS_STRING ? ls_as_string(value) : NULL;
}

static ls_status read_words(ls_words *out, const ls_value *json, ls_error *error) {
    const ls_value *arguments = ls_field(json, "arguments");
    const char *command = string_in(ls_field(json, "command"));
    if (!arguments && command) return ls_words_split(out, command, error);
    for (size_t i = 0; i < ls_length(arguments); i++) {
        const char *word = string_in(ls_item(arguments, i));
        if (!word) return ls_fail(error, LS_E_FORMAT, "its \"arguments\" are not all strings");
        ls_words_add(out, word);
    }
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status read_entry(ls_entry *entry, const ls_value *json, const char *folder,
                            ls_error *error) {
    const char *file = string_in(ls_field(json, "file"));
    const char *directory = string_in(ls_field(json, "directory"));
    LS_AUTO_WORDS words = {0};
    LS_TRY(read_words(&words, json, error));
    if (!file || !directory || !words.count)
        return ls_fail(error, LS_E_FORMAT,
                       "it needs \"directory\", \"file\", and \"command\" or \"arguments\"");
    entry->language = ls_language_of(file);
    entry->folder = ls_file_join(folder, directory);
    LS_AUTO(char) *absolute = entry->folder ? ls_file_join(entry->folder, file) : NULL;
    if (!absolute) return ls_fail_memory(error);
    if (!(entry->file = realpath(absolute, NULL))) entry->file = LS_TAKE(absolute);
    take_command(entry, ls_words_list(&words), file);
    return entry->output && !entry->command.failed ? LS_OK : ls_fail_memory(error);
}

static void clear_database(ls_shared *shared) {
    ls_database *database = (ls_database *)shared;
    for (size_t i = 0; i < database->count; i++) {
        free(database->entries[i].file);
        free(database->entries[i].folder);
        free(database->entries[i].output);
        ls_words_clear(&database->entries[i].command);
    }
    free(database->entries);
}

void ls_database_close(ls_database *database) { ls_shared_release((ls_shared *)database); }

ls_status ls_database_parse(ls_database **out, ls_slice text, const char *folder, ls_error *error) {
    *out = NULL;
    LS_AUTO_TEXT decoded = {0};
    LS_AUTO(ls_value) *json = NULL;
    LS_TRY(ls_slice_decode(&text, &decoded, text, error));
    LS_TRY(ls_json_parse(&json, text, error));
    if (ls_value_kind(json) != LS_LIST || !ls_length(json))
        return ls_fail(error, LS_E_FORMAT, "it lists no commands: configure the project again");
    LS_AUTO(ls_database) *database = ls_shared_new(sizeof *database, clear_database);
    if (!database || !(database->entries = calloc(ls_length(json), sizeof *database->entries)))
        return ls_fail_memory(error);
    while (database->count < ls_length(json)) {
        const size_t next = database->count++;
        const ls_status status =
            read_entry(&database->entries[next], ls_item(json, next), folder, error);
        if (status != LS_OK) ls_error_prefix(error, "entry %zu", next + 1);
        LS_TRY(status);
    }
    *out = LS_TAKE(database);
    return LS_OK;
}

ls_status ls_database_open(ls_database **out, const char *place, ls_cache *cache, ls_error *error) {
    const bool is_file = ls_file_has_extension(place, ".json") && !ls_is_folder(place);
    LS_AUTO(char) *file = is_file ? strdup(place) : ls_file_join(place, DATABASE_NAME);
    LS_AUTO(char) *folder = file ? ls_file_folder(file) : NULL;
    if (!folder) return ls_fail_memory(error);
    const ls_digest key = ls_digest_bytes(file, strlen(file));
    if (cache && (*out = ls_recent_find(&cache->recent, key))) return LS_OK;
    if (access(file, F_OK) != 0)
        return ls_fail(error, LS_E_IO,
                       "there is no %s: configure the project first. CMake writes that file with "
                       "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON, Meson always, and make under bear",
                       file);
    LS_AUTO_TEXT text = {0};
    LS_TRY(ls_file_read(&text, file, LS_MAX_HELD_BYTES, error));
    const ls_status status = ls_database_parse(out, ls_slice_of_text(&text), folder, error);
    if (status != LS_OK) ls_error_prefix(error, "%s", file);
    if (status == LS_OK && cache && cache->is_for_one_run)
        ls_recent_keep(&cache->recent, key, &(*out)->shared);
    return status;
}
