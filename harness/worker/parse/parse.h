/* The parts of lockstep-parse. It exits when memory runs out, so allocations need no checks. */
#ifndef LS_PARSE_PARSE_H
#define LS_PARSE_PARSE_H

#include "worker/parse/protocol.h"
#include <cJSON.h>
#include <clang-c/Index.h>
#include <stdbool.h>

/* Of the size of __bf16, and of no use to anyone else. */
#define LS_BF16_STAND_IN "_BitInt(15)"

void *ls_checked(void *allocation);
void *ls_allocate(size_t size);
char *ls_take_string(CXString string); /* A copy, for the caller to free. */
void ls_add_clang_string(cJSON *object, const char *key, CXString string);

char *ls_type_spelling(CXType type); /* As the source could have it. */
bool ls_is_array(CXType canonical);
/* Whether it, or for an array its element, is const. */
bool ls_is_constant(CXType canonical);
cJSON *ls_describe_type(CXType type);
cJSON *ls_describe_unread(CXType written);
/* Likewise for a type within another, where a pointer is unsupported. */
cJSON *ls_describe_element(CXType type);
/* A pointer with the given spelling to `element`. */
cJSON *ls_describe_pointer(CXType spelled, CXType element);
/* An array's first bound as text, or null if it has none. */
cJSON *ls_describe_bound(CXType canonical_array, CXCursor parameter);
void ls_add_declarations(cJSON *root, CXIndex index, CXTranslationUnit unit, const char *wanted,
                         bool is_cxx);

/* Whether libclang failed on the type of a declaration (of a function, on its result). */
bool ls_is_unread(CXCursor declaration);
bool ls_has_unread_member(CXType record);
/* For each named type that the declaration leads to, a C condition that holds if we read it well.
 */
void ls_add_assumptions(cJSON *json, CXCursor declaration);

/* Notes in `json` that it hides a "pointer" to `type`, or is the "union" `type`, and has the table
 * of named types hold what `describe` makes of that. */
void ls_add_target(cJSON *json, const char *hides, CXType type, cJSON *(*describe)(CXType));
/* Notes the alignment that an attribute gives to a type, or to what it points to. */
cJSON *ls_with_promise(cJSON *json, CXType written);
void ls_add_type_table(cJSON *root, CXTranslationUnit unit);

/* cxx.c. Names are for the caller to free. */
bool ls_is_reference(CXType canonical);
bool ls_is_transparent_scope(CXCursor cursor);
/* As code at the top of the file would name it; NULL if that cannot be done. */
char *ls_qualified_name(CXCursor declaration);
char *ls_overload_name(const char *qualified, CXCursor function); /* With its parameters' types. */
CXCursor ls_pointed_function(CXCursor variable); /* That whose address is its value. */
CXType ls_complex_part(CXType record);           /* Invalid unless it is a std::complex. */
/* Whether any values of its public fields make an object, which is passed as in C. */
bool ls_is_plain_record(CXType record);

#endif
