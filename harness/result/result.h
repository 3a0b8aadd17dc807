/* Results and reports as checks fill them in and report formats read them. All strings are owned.
 */
#ifndef LS_RESULT_RESULT_H
#define LS_RESULT_RESULT_H

#include "base/memory.h"
#include "base/text.h"
#include "compare/diff.h"
#include "result/warning.h"
#include <lockstep/result.h>

/* What a verdict is due to, where the kind of its first mismatch does not say. */
typedef enum ls_verdict_cause {
    LS_CAUSE_NONE,
    LS_CAUSE_REFERENCE_CRASHED,
    LS_CAUSE_REFERENCE_TIMED_OUT,
    LS_CAUSE_REFERENCE_LEFT_BUFFER,
    LS_CAUSE_REFERENCE_VARIES,
    LS_CAUSE_NEVER_WRITTEN, /* An `out` element, by the candidate. */
    LS_CAUSE_READ_BEFORE_WRITTEN,
} ls_verdict_cause;

typedef enum ls_node_state {
    LS_NODE_AGREES,
    LS_NODE_CULPRIT, /* The first whose inputs agree and whose outputs do not. */
    LS_NODE_DIFFERS,
    LS_NODE_REFERENCE_ONLY,
    LS_NODE_CANDIDATE_ONLY,
} ls_node_state;

typedef struct ls_graph_node {
    char *name;    /* With its call count. */
    size_t parent; /* The step that it is nested in, which comes earlier; or SIZE_MAX. */
    ls_node_state state;
    double max_abs, max_rel;
} ls_graph_node;

typedef struct ls_graph_edge {
    size_t from, to;
} ls_graph_edge;

/* Two traces, aligned. */
typedef struct ls_graph {
    size_t node_count, edge_count;
    ls_graph_node *nodes;
    ls_graph_edge *edges;
} ls_graph;

/* The label of the note that quotes differing lines, which then stands for the mismatches in them.
 */
#define LS_EXCERPT_LABEL "diff"

/* Pointers other than the name, summary, diff and details may be NULL. */
struct ls_result {
    char *name; /* "sum.c:sum_avx2" */
    ls_verdict verdict;
    ls_verdict_cause cause;
    bool in_backward_pass;       /* The forward passes agree. */
    char *summary;               /* "sum_avx2 differs from sum_ref (case 3)"; may span lines. */
    char *file;                  /* Where the check was written, */
    size_t line;                 /* or 0. */
    char *reference, *candidate; /* Each side's origin: compiler command and version. */
    char *group;                 /* Results of one group are builds judged against one reference. */
    uint64_t cases, skipped, seed;
    double seconds;
    ls_diff *diff;
    ls_value *input;  /* A dict of the failing call's inputs, by name. */
    char *input_text; /* Set only in a result read from a report, whose input has lost its types. */
    ls_value *calls;  /* Not part of any report. */
    char *saved;
    ls_words notes; /* Labels, such as "sizes", and texts in turn. A text may span lines. */
    ls_warning *warnings;
    size_t warning_count, warning_capacity;
    ls_words advice;
    ls_value *details; /* A dict of further fields for the JSON report. */
    ls_graph graph;
    size_t position; /* Among all the checks of a sharded run. */
};

bool ls_is_failure(ls_verdict verdict); /* Whether it turns a gate red. */

/* LS_UNDECIDED, with an empty summary, diff and details; or NULL. `diff_flags` as ls_diff_new(). */
ls_result *ls_result_new(const char *name, unsigned diff_flags);
/* Sets the verdict and the summary. */
ls_status ls_result_conclude(ls_result *result, ls_error *error, ls_verdict verdict,
                             const char *format, ...) LS_PRINTF(4, 5);
ls_status ls_notes_add(ls_words *notes, ls_error *error, const char *label, const char *format, ...)
    LS_PRINTF(4, 5);
#define ls_result_add_note(result, ...) ls_notes_add(&(result)->notes, __VA_ARGS__)
/* Empties the text, and adds no note if it was empty. */
ls_status ls_result_take_note(ls_result *result, const char *label, ls_text *text, ls_error *error);
/* A warning that the result has already is not added again. */
ls_status ls_result_add_warning(ls_result *result, ls_error *error, ls_warning_kind kind,
                                const char *format, ...) LS_PRINTF(4, 5);
/* Adds one that was read from a report. */
ls_status ls_result_restore_warning(ls_result *result, const char *kind, const char *message,
                                    ls_error *error);
bool ls_result_has_warning(const ls_result *result, ls_warning_kind kind);
/* `words` is NULL-terminated, and replaces any earlier advice. */
ls_status ls_result_set_advice(ls_result *result, const char *const *words, ls_error *error);
/* Consumes the value. */
ls_status ls_result_add_detail(ls_result *result, const char *name, ls_value *value,
                               ls_error *error);

struct ls_report {
    ls_result **results;
    size_t count, capacity;
    char *cpu;
    size_t shard, shard_count; /* From 1; both 1 for a whole run. */
    size_t run_checks;         /* In all shards together. */
    char *run;                 /* Equal in the shards of one run; NULL for a whole run. */
};

size_t ls_report_count_of(const ls_report *report, ls_verdict verdict);
/* Whether a whole run has no check that was not skipped. A single shard may be empty. */
bool ls_report_compared_nothing(const ls_report *report);

LS_DEFINE_AUTO(ls_result, ls_result_free)
LS_DEFINE_AUTO(ls_report, ls_report_free)

/* Names each pattern that matched no place. `exact_rules` is NULL for files; for calls, it is the
 * other set that they were compared under. */
ls_status ls_advise_on_patterns(ls_result *result, const ls_rules *rules,
                                const ls_rules *exact_rules, ls_error *error);
/* Says so if a pass owes a large relative error to the default atol: in a warning for files and
 * what programs write, and in a note for a search, which draws tiny values on purpose. */
ls_status ls_advise_on_atol(ls_result *result, const ls_rules *rules, bool for_files,
                            ls_error *error);
/* Says why a tolerance did not help a tensor of integers. */
ls_status ls_advise_on_integers(ls_result *result, const ls_rules *rules, ls_error *error);
bool ls_distance_is_of_integers(const ls_distance *distance);
/* Programs are mostly meant to print the same, so a pass that needed the default tolerance says so.
 */
ls_status ls_warn_of_default_tolerance(ls_result *result, const ls_rules *rules, ls_error *error);

#endif
