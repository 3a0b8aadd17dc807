/* The comparison of one pair of files. */
#ifndef LS_FILES_FILE_PAIR_H
#define LS_FILES_FILE_PAIR_H

#include "compare/diff.h"
#include "format/contents.h"
#include <lockstep/files.h>

enum { LS_PAIR_DIFF_FLAGS = LS_DIFF_FILES | LS_DIFF_ROWS | LS_DIFF_DETAILS };

typedef struct ls_file_pair {
    const ls_files_options *options;
    const ls_rules *rules;
    ls_diff *diff;
    const char *name;
    uint64_t bytes_done, bytes; /* Of the reference's tensors. */
    size_t differing_tensors;
    ls_text first_differing; /* The place of the first of them, in the reference's order. */
    ls_error *error;
} ls_file_pair;

/* Fills in a result that is new, with all but its time. Two files without data get `if_blank`. */
ls_status ls_file_pair_judge(ls_result *result, ls_contents *reference, ls_contents *candidate,
                             const ls_files_options *options, const ls_rules *rules,
                             ls_verdict if_blank, ls_error *error);

/* Compares two files that are neither logs nor of unknown format. Tables must be settled. */
ls_status ls_file_pair_compare_trees(ls_file_pair *pair, const ls_contents *reference,
                                     const ls_contents *candidate);
/* Compares two tensors in files, in bounded memory. */
ls_status ls_file_pair_compare_arrays(ls_file_pair *pair, const char *place,
                                      const ls_array *reference, const ls_array *candidate);
/* Compares a tensor in a file with numbers from text. */
ls_status ls_file_pair_compare_mixed(ls_file_pair *pair, const char *place, const ls_array *array,
                                     ls_packed text, bool text_is_reference);
/* The mismatch for an array of a foreign type against anything else. NULL stands for text. */
ls_status ls_file_pair_report_foreign(const ls_file_pair *pair, const char *place,
                                      const ls_array *reference, const ls_array *candidate);
bool ls_same_bytes(const ls_mapping *left, const ls_mapping *right);

/* Packs any table as the other side lays out the same cells. Its empty rows are missing values if
 * the two are of one length only then. */
ls_status ls_tables_settle(ls_result *result, ls_contents *reference, ls_contents *candidate,
                           ls_error *error);
/* Says what a table's reader left out or assumed, and what may be the cause of a mismatch. */
ls_status ls_table_explain(ls_result *result, const ls_contents *side, const ls_contents *other,
                           ls_error *error);

#endif
