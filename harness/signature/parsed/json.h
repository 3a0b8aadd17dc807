/* The parts of what lockstep-parse prints, for those who read it. */
#ifndef LS_SIGNATURE_PARSED_JSON_H
#define LS_SIGNATURE_PARSED_JSON_H

#include "base/error.h"
#include "signature/type.h"
#include <cJSON.h>
#include <string.h>

LS_DEFINE_AUTO(cJSON, cJSON_Delete)

static inline const cJSON *field(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static inline const char *string_at(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(field(object, key));
}

static inline bool flag_at(const cJSON *object, const char *key) {
    return cJSON_IsTrue(field(object, key));
}

static inline size_t size_at(const cJSON *object, const char *key) {
    const double number = cJSON_GetNumberValue(field(object, key));
    return number > 0 && number < (double)INT64_MAX ? (size_t)number : 0;
}

static inline size_t count_of(const cJSON *list) { return (size_t)cJSON_GetArraySize(list); }

static inline ls_status fail_damaged(ls_error *error) {
    return ls_fail(error, LS_E_FORMAT,
                   "the output of lockstep-parse is damaged or from another release of lockstep");
}

static inline ls_status read_string(char **out, const cJSON *object, const char *key,
                                    ls_error *error) {
    if (!string_at(object, key)) return fail_damaged(error);
    *out = strdup(string_at(object, key));
    return *out ? LS_OK : ls_fail_memory(error);
}

/* What was read before a failure stays in `*out`, for its owner to free. */
ls_status ls_type_read(ls_type **out, const cJSON *json, ls_error *error);

#endif
