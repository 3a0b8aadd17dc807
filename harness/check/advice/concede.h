/* From a failure to the least concession that removes it. */
#ifndef LS_CHECK_ADVICE_CONCEDE_H
#define LS_CHECK_ADVICE_CONCEDE_H

#include "check/advice/terms.h"
#include "check/search.h"

typedef struct ls_diagnosis {
    bool conceded;
    bool is_gross_loss; /* As in ls_traits. */
} ls_diagnosis;

/* `run` is under `terms` and has just met `failure`. Each trait of that is taken out in turn. If it
 * then passes, the terms grow to leave such cases out; if not, the plainer case takes its place. So
 * with nothing conceded, `failure` is left as an ordinary one. `asked` are the user's options. */
ls_status ls_concede(ls_diagnosis *out, ls_terms *terms, ls_failure *failure, ls_run *run,
                     const ls_check_options *asked, ls_error *error);

#endif
