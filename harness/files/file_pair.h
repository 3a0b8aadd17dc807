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
    bool has_table;
    ls_error *error;
} ls_file_pair;

/* Fills in a result that is new, with all but its time. Two files without data get `if_blank`. */
ls_status ls_file_pair_judge(ls_result *result, ls_contents *reference, ls_contents *candidate,
                             const ls_files_options *options, const ls_rules *rules,
                             ls_verdict if_blank, ls_error *error);

/* Compares the values of two ls_contents. */
ls_status ls_file_pair_compare_trees(ls_file_pair *pair, const ls_value *reference,
                                     const ls_value *candidate);
/* Compares two tensors in files, in bounded memory. */
ls_status ls_file_pair_compare_arrays(ls_file_pair *pair, const char *place,
                                      const ls_array *reference, const ls_array *candidate);
/* Compares a tensor in a file, on either side, with numbers from text on the other. */
ls_status ls_file_pair_compare_mixed(ls_file_pair *pair, const char *place,
                                     const ls_value *reference, const ls_value *candidate);

/* A table's value, laid out as the `other` file lays out the same cells: as rows, records or one
 * plain list. A new reference, or NULL if memory runs out. */
ls_value *ls_table_like(const ls_value *table, const ls_value *other);
/* Makes an empty cell NaN where the other side has NaN. False if memory runs out. */
bool ls_table_adopt_nans(ls_value *cells, const ls_value *other);

/* Reads empty rows as missing values, if the two sides are of one length only then. */
ls_status ls_rows_settle(ls_result *result, ls_contents *reference, ls_contents *candidate,
                         ls_error *error);
/* Notes the rows of one side that were left out, or that may be the cause of a mismatch. */
ls_status ls_rows_explain(ls_result *result, const ls_contents *side, const ls_contents *other,
                          ls_error *error);

#endif
