/* Feeding text to yajl, which knows standard JSON alone. */
#ifndef LS_FORMAT_JSON_FEED_H
#define LS_FORMAT_JSON_FEED_H

#include "format/slice.h"
#include <yajl/yajl_parse.h>

/* Start from the first three fields. */
typedef struct ls_json_feed {
    yajl_handle parser;
    ls_slice text;
    ls_error *error;
    size_t fed;        /* Bytes of the text that the parser has had. */
    ls_slice original; /* While it reads a stand-in, the token that this stands for. */
    ls_status refusal; /* Why a callback stopped the parser. */
} ls_json_feed;

ls_status ls_json_feed_all(ls_json_feed *feed);
/* For a callback: where in the text its token ends. */
size_t ls_json_feed_offset(const ls_json_feed *feed);
/* Fails with "line N: WHAT CAUSE", where `what` is a part of the text. */
ls_status ls_json_refuse(const ls_json_feed *feed, ls_slice what, const char *cause);

#endif
