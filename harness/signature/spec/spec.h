/* The parts of an --arg: [DIRECTION ][TYPE ]PLACE[LENGTH]...[=DOMAIN][ CLAUSE]... */
#ifndef LS_SIGNATURE_SPEC_SPEC_H
#define LS_SIGNATURE_SPEC_SPEC_H

#include "signature/expr.h"
#include "signature/parameter.h"

/* All that comes before the lengths. */
typedef struct ls_spec_head {
    char *place, *type; /* The type may be NULL. */
    bool has_direction;
    ls_direction direction;
    const char *rest;
} ls_spec_head;

ls_status ls_spec_read_head(ls_spec_head *head, const char *spec, const ls_signature *signature,
                            ls_error *error);
void ls_spec_head_clear(ls_spec_head *head);
#define LS_AUTO_SPEC_HEAD __attribute__((cleanup(ls_spec_head_clear))) ls_spec_head

/* These add to `stated`, and move the cursor on. Naming a field moves the signature's parameters.
 */
ls_status ls_spec_read_lengths(ls_parameter *stated, const char **cursor,
                               const ls_expr_scope *scope, ls_error *error);
ls_status ls_spec_read_domain(ls_parameter *stated, const char **cursor, ls_signature *signature,
                              ls_error *error);
/* Reads to the end. */
ls_status ls_spec_read_clauses(ls_parameter *stated, const char *cursor, ls_signature *signature,
                               ls_error *error);
bool ls_clause_from_word(ls_clause *out, const char *word);

/* Applies an --arg. After a failure, the signature is fit only to be freed. */
ls_status ls_spec_apply(ls_signature *signature, const ls_spec_head *head, ls_error *error);
ls_status ls_spec_apply_text(ls_signature *signature, const char *spec, ls_error *error);
ls_status ls_spec_apply_alias(ls_signature *signature, const char *spec, ls_error *error);
/* Puts the option and its text before the message of a failure. */
ls_status ls_spec_blame(ls_status status, const char *option, const char *spec, ls_error *error);

#endif
