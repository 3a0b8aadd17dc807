/* Command lines and directives into jobs. Neither popt nor getopt_long() would do: both obey
 * POSIXLY_CORRECT, the first rewrites "!#:+" in a value, and the second keeps global state. */
#include "base/error.h"
#include "suite/options/job.h"
#include <string.h>

/* The length of the option's name in "--name=VALUE", or in "-IVALUE" if -I takes a value. */
static size_t name_length(const char *word, unsigned command) {
    const char short_name[] = {word[0], word[1], '\0'};
    ls_option_id id;
    const bool is_short = word[1] != '-' &&
                          ls_option_find(&id, short_name, command, NULL) == LS_OK &&
                          ls_option_at(id)->argument;
    return is_short ? strlen(short_name) : strlen(short_name) + strcspn(word + 2, "=");
}

/* Moves `*word` on if the next word is the option's argument. */
static ls_status read_option(ls_job *job, const char *const **word, unsigned command,
                             ls_error *error) {
    const size_t length = name_length(**word, command);
    LS_AUTO(char) *name = strndup(**word, length);
    if (!name) return ls_fail_memory(error);
    ls_option_id id;
    LS_TRY(ls_option_find(&id, name, command, error));
    const char *rest = **word + length;
    if (*rest) return ls_job_set(job, name, rest + (*rest == '='), error);
    const char *next = (*word)[1];
    const bool takes_next = ls_option_at(id)->argument && next && strcmp(next, "--") != 0;
    *word += takes_next;
    return ls_job_set(job, name, takes_next ? next : NULL, error);
}

static ls_status read_words(ls_job *job, unsigned command, const char *const *word,
                            ls_error *error) {
    for (; *word && strcmp(*word, "--") != 0; word++)
        LS_TRY(**word == '-' && (*word)[1] ? read_option(job, &word, command, error)
                                           : ls_job_add_file(job, *word, error));
    /* In a command that runs no programs, "--" has its usual meaning: the rest are files. */
    const bool runs_programs = ls_option_at(LS_OPT_PROGRAM_ARG)->traits & command;
    while (*word && *++word)
        LS_TRY(runs_programs ? ls_job_set(job, "--", *word, error)
                             : ls_job_add_file(job, *word, error));
    return LS_OK;
}

ls_status ls_job_parse_words(ls_job *job, const char *command, const char *const *words,
                             ls_error *error) {
    if (!job || !command || !words)
        return ls_fail(error, LS_E_ARGUMENT, "ls_job_parse_words: NULL argument");
    unsigned bit;
    LS_TRY(ls_command_find(&bit, command, error));
    const size_t count = job->count;
    const ls_status status = read_words(job, bit, words, error);
    if (status != LS_OK) ls_job_truncate(job, count);
    return status;
}

/* ls_words_split() closes an open quote in silence, which would swallow the options after it. */
static bool has_open_quote(const char *line) {
    char quote = 0;
    for (; *line; line++) {
        if (*line == '\\' && line[1])
            line++;
        else if (*line == quote)
            quote = 0;
        else if (!quote && (*line == '\'' || *line == '"'))
            quote = *line;
    }
    return quote;
}

ls_status ls_job_parse(ls_job *job, const char *line, ls_error *error) {
    if (!job || !line) return ls_fail(error, LS_E_ARGUMENT, "ls_job_parse: NULL argument");
    if (has_open_quote(line)) return ls_fail(error, LS_E_ARGUMENT, "a quote is not closed");
    LS_AUTO_WORDS words = {0};
    LS_TRY(ls_words_split(&words, line, error));
    return ls_job_parse_words(job, "check", ls_words_list(&words), error);
}
