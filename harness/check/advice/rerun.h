/* Running a check again, from its start, with words appended to its command. */
#ifndef LS_CHECK_ADVICE_RERUN_H
#define LS_CHECK_ADVICE_RERUN_H

#include "check/run.h"

typedef struct ls_rerun {
    ls_run run;
    ls_compare_options compare;
    ls_words args;
} ls_rerun;

/* The words are among --finite, --arg SPEC, --rtol R and --atol A. `rerun` starts zeroed, and is
 * cleared even after a failure. */
ls_status ls_rerun_start(ls_rerun *rerun, const ls_run *original, const ls_words *words,
                         ls_error *error);
void ls_rerun_clear(ls_rerun *rerun);
#define LS_AUTO_RERUN __attribute__((cleanup(ls_rerun_clear))) ls_rerun

/* Makes the words the advice of a run that has concluded with a mismatch, if the whole search
 * passes with them and most of its cases prove something. */
ls_status ls_advice_try(bool *given, ls_run *run, const ls_words *words, ls_error *error);

#endif
