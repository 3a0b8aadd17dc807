#include "check/advice/rerun.h"

#include "base/error.h"
#include "check/advice/terms.h"
#include "check/search.h"
#include <string.h>

ls_status ls_rerun_start(ls_rerun *rerun, const ls_run *original, const ls_words *words,
                         ls_error *error) {
    const ls_pair *pair = &original->pair;
    ls_check_options options = pair->criteria.options;
    options.seed = original->seed;
    rerun->compare = ls_stated_rules(&options);
    ls_words_add_all(&rerun->args, options.args);
    for (const char *const *word = ls_words_list(words); *word; word++) {
        if (strcmp(*word, "--finite") == 0)
            options.finite = true;
        else if (word[1] && strcmp(*word, "--arg") == 0)
            ls_words_add(&rerun->args, *++word);
        else if (word[1] && strcmp(*word, "--rtol") == 0)
            rerun->compare.rtol = ls_parse_double(*++word, NULL);
        else if (word[1] && strcmp(*word, "--atol") == 0)
            rerun->compare.atol = ls_parse_double(*++word, NULL);
        else if (!words->failed)
            return ls_fail(error, LS_E_ARGUMENT, "%s cannot be part of advice", *word);
    }
    if (words->failed || rerun->args.failed) return ls_fail_memory(error);
    options.compare = &rerun->compare;
    options.args = ls_words_list(&rerun->args);
    return ls_run_start(&rerun->run, pair->sessions[LS_REFERENCE]->path,
                        pair->sessions[LS_CANDIDATE]->path, &options, true, error);
}

void ls_rerun_clear(ls_rerun *rerun) {
    ls_run_clear(&rerun->run);
    ls_words_clear(&rerun->args);
}

ls_status ls_advice_try(bool *given, ls_run *run, const ls_words *words, ls_error *error) {
    LS_AUTO_RERUN rerun = {0};
    LS_AUTO_FAILURE failure = {0};
    ls_status status = ls_rerun_start(&rerun, run, words, error);
    if (status == LS_OK) status = ls_search(&failure, &rerun.run, error);
    /* Words under which the check cannot run are no advice, and no reason to lose the verdict. */
    const ls_run *again = &rerun.run;
    *given = status == LS_OK && !failure.calls && again->proofs > again->raising_cases &&
             again->result->skipped <= again->result->cases / 2;
    if (*given) return ls_result_set_advice(run->result, ls_words_list(words), error);
    return status == LS_E_MEMORY ? status : LS_OK;
}
