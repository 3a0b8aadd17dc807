/* Command lines and directives into jobs, through popt. */
#include "base/error.h"
#include "suite/options/job.h"
#include <limits.h>
#include <popt.h>
#include <string.h>

/* popt gives 0 for a word that is no option, so an option's value is its id plus this. */
enum { FIRST_OPTION_VALUE = 1 };

/* `table` is zeroed, with room for every option and an end mark. */
static void fill_table(struct poptOption *table, unsigned command) {
    for (ls_option_id id = 0; id < LS_OPT_FILE; id++) {
        const ls_option *option = ls_option_at(id);
        if (!(option->traits & command)) continue;
        const bool is_long = option->name[1] == '-';
        const char *short_name = is_long ? option->short_name : option->name;
        if (is_long) table->longName = option->name + 2;
        if (short_name) table->shortName = short_name[1];
        table->argInfo = option->argument ? POPT_ARG_STRING : POPT_ARG_NONE;
        table->val = (int)id + FIRST_OPTION_VALUE;
        table++;
    }
}

static ls_status explain(poptContext context, int problem, unsigned command, ls_error *error) {
    const char *word = poptBadOption(context, POPT_BADOPTION_NOALIAS);
    LS_AUTO(char) *name = strndup(word, strcspn(word, "="));
    if (!name) return ls_fail_memory(error);
    ls_option_id id;
    LS_TRY(ls_option_find(&id, name, command, error));
    if (problem == POPT_ERROR_NOARG) LS_TRY(ls_argument_check(ls_option_at(id), NULL, error));
    return ls_fail(error, LS_E_ARGUMENT, "%s: %s", word, poptStrerror(problem));
}

static ls_status read_options(ls_job *job, poptContext context, unsigned command, ls_error *error) {
    for (int value; (value = poptGetNextOpt(context)) != -1;) {
        if (value < 0) return explain(context, value, command, error);
        LS_AUTO(char) *argument = poptGetOptArg(context);
        if (value < FIRST_OPTION_VALUE) {
            LS_TRY(ls_job_add_file(job, argument, error));
        } else {
            const ls_option *option = ls_option_at((ls_option_id)(value - FIRST_OPTION_VALUE));
            LS_TRY(ls_job_set(job, option->name, option->argument ? argument : NULL, error));
        }
    }
    return LS_OK;
}

static ls_status read_words(ls_job *job, unsigned command, const char *const *words,
                            ls_error *error) {
    int count = 0;
    while (words[count] && strcmp(words[count], "--") != 0 && count < INT_MAX) count++;
    struct poptOption table[LS_OPT_COUNT] = {0};
    fill_table(table, command);
    poptContext context =
        poptGetContext(NULL, count, (const char **)words, table,
                       POPT_CONTEXT_KEEP_FIRST | POPT_CONTEXT_NO_EXEC | POPT_CONTEXT_ARG_OPTS);
    if (!context) return ls_fail_memory(error);
    const ls_status status = read_options(job, context, command, error);
    poptFreeContext(context);
    if (status != LS_OK || !words[count]) return status;

    /* In a command that runs no programs, "--" has its usual meaning: the rest are files. */
    const bool runs_programs = ls_option_at(LS_OPT_PROGRAM_ARG)->traits & command;
    for (const char *const *word = words + count + 1; *word; word++)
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

/* popt closes an open quote in silence, which would swallow the options after it. */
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
