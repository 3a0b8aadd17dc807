/* What a data file holds, whatever its format. */
#ifndef LS_FORMAT_CONTENTS_H
#define LS_FORMAT_CONTENTS_H

#include "format/array/array.h"
#include "format/table/table.h"

typedef enum ls_file_format {
    LS_FORMAT_NPY,
    LS_FORMAT_ZIP,
    LS_FORMAT_SAFETENSORS,
    LS_FORMAT_RAW,
    LS_FORMAT_JSON,
    LS_FORMAT_JSON_LINES,
    LS_FORMAT_TABLE,
    LS_FORMAT_LOG,
    LS_FORMAT_UNKNOWN, /* Not text, and in no known format. */
} ls_file_format;

typedef struct ls_contents {
    char *file;
    ls_file_format format;
    /* Of a binary format alone: an array (see array.h), or a dict in which the tensors are arrays.
     */
    ls_value *value;
    ls_value *metadata; /* Of safetensors, or NULL. */
    ls_slice text;      /* Of any text format, decoded. */
    size_t utf8_length; /* Of the text, as far as it is valid. */
    ls_table table;
    ls_packed packed; /* Of JSON, and of a table after ls_contents_pack(). */

    bool may_be_text;         /* Even if a raw dtype is given, */
    bool is_text_despite_raw; /* and whether it was. */

    ls_mapping mapping;
    ls_text decoded, tree;
    zip_t *zip;
} ls_contents;

/* Errors name the file. `raw` is a dtype's name, or NULL; it does not apply to plain text. */
ls_status ls_contents_open(ls_contents **out, const char *file, const char *raw, ls_error *error);
/* Of a file that is already in memory, which must outlive the contents. */
ls_status ls_contents_parse(ls_contents **out, const char *file, ls_slice bytes, ls_error *error);
/* Turns a log into the JSON or the table that it may be. */
ls_status ls_contents_parse_log(ls_contents *log, ls_error *error);
/* Lays a table out, once; does nothing to any other format. */
ls_status ls_contents_pack(ls_contents *contents, ls_table_layout layout, ls_error *error);
/* The value with its arrays read into tensors; a log as a string. A table must be packed. */
ls_status ls_contents_load(ls_value **out, const ls_contents *contents, ls_error *error);
/* Opens a file for its values, not for comparing. Names in `left_out`, unless it is NULL, the rows
 * that they lack. */
ls_status ls_contents_read(ls_contents **out, ls_text *left_out, const char *file, const char *raw,
                           ls_error *error);
ls_status ls_contents_refuse_unknown(const ls_contents *contents, ls_error *error); /* Fails. */
void ls_contents_free(ls_contents *contents);
LS_DEFINE_AUTO(ls_contents, ls_contents_free)

bool ls_is_data_file_name(const char *file); /* Of a format with structure, so not of a log. */
ls_status ls_raw_dtype(ls_dtype *out, const char *name, ls_error *error);

/* The readers of binary formats, which set the value. */
ls_status ls_npy_read(ls_contents *contents, ls_error *error);
ls_status ls_npz_read(ls_contents *contents, ls_error *error);
ls_status ls_safetensors_read(ls_contents *contents, ls_error *error);

#define LS_METADATA "__metadata__"
#define LS_PYTORCH_ADVICE                                                                          \
    "pickles are never loaded, because they can run code. Convert it in Python, as in "            \
    "safetensors.torch.save_file(torch.load(FILE), \"out.safetensors\") or "                       \
    "numpy.save(\"out.npy\", tensor.numpy())"

#endif
