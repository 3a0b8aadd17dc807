/* Users' sources of cases, as a stream reads them. */
#ifndef LS_GENERATE_SOURCE_SOURCE_H
#define LS_GENERATE_SOURCE_SOURCE_H

#include "generate/random.h"
#include "signature/model.h"
#include "value/value.h"

/* The names of recorded members that had no effect. */
typedef struct ls_unused_members {
    ls_words unknown, outputs;
    ls_words rows; /* Of tables in a folder. */
} ls_unused_members;

typedef struct ls_source_reader {
    const ls_signature *signature; /* Or NULL. */
    ls_draw *draw;                 /* Restarted for each case, */
    uint64_t seed;                 /* with this. */
    ls_unused_members *unused;     /* Reading adds to these. */
} ls_source_reader;

/* Reading changes nothing in a source, so several searches may share one. */
struct ls_source {
    /* A call that is not yet bound. `index` is below the length. */
    ls_status (*read)(ls_value **out, const ls_source *source, uint64_t index,
                      const ls_source_reader *reader, ls_error *error);
    char *name;
    uint64_t length; /* At least 1. */

    ls_generator generator;
    void *user;

    ls_value *items;          /* Calls, or what a lone binary file holds. */
    struct ls_contents *text; /* A lone file of JSON or a table, which stays packed, */
    uint32_t *records;        /* and where its cases start, if it is a list of them. */
    ls_words files;           /* Of a folder, */
    ls_words left_out;        /* and the names of those that are not data. */
    ls_words rows_left_out;   /* Of a lone table. */
    bool is_recorded;

    ls_source *inner;
    size_t batch;
    uint64_t dropped; /* Cases of a short last batch. */
};

LS_DEFINE_AUTO(ls_source, ls_source_free)

ls_source *ls_source_new(const char *name); /* NULL if memory runs out. */
/* Case `index`, bound if there is a signature. An error says which case it was. */
ls_status ls_source_case(ls_value **out, const ls_source *source, uint64_t index,
                         const ls_source_reader *reader, ls_error *error);
/* The file or the number of a case. */
void ls_text_add_case(ls_text *text, const ls_source *source, uint64_t index);
/* Puts that before the message. */
void ls_error_prefix_case(ls_error *error, const ls_source *source, uint64_t index);

#endif
