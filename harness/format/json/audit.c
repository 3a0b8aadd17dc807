/* A pass over text that json-c has accepted, so its strings end and its brackets pair up. */
#include "format/json/json.h"

#include "base/error.h"
#include "format/number.h"
#include "value/value.h"
#include <json-c/json.h>
#include <string.h>

enum { ESCAPE_LENGTH = sizeof "\\u0000" - 1, SURROGATE_BITS = 10 };
enum { HIGH_SURROGATE = 0xD800 >> SURROGATE_BITS, LOW_SURROGATE = 0xDC00 >> SURROGATE_BITS };

typedef struct auditor {
    ls_slice text;
    size_t at;
    ls_slice last_string; /* With its quotes. */
    ls_error *error;
} auditor;

static ls_status refuse(const auditor *audit, ls_slice what, const char *cause) {
    return ls_fail(audit->error, LS_E_FORMAT, "line %zu: %.*s %s",
                   ls_slice_line(audit->text, audit->at), LS_EXCERPT(what), cause);
}

/* The top bits of the \u escape at an offset, or 0 if there is none. */
static unsigned long escape_range(ls_slice text, size_t at) {
    if (text.length - at < ESCAPE_LENGTH || !ls_slice_starts_with(ls_slice_from(text, at), "\\u"))
        return 0;
    char digits[ESCAPE_LENGTH - 1] = "";
    memcpy(digits, text.data + at + 2, sizeof digits - 1);
    return strtoul(digits, NULL, 16) >> SURROGATE_BITS;
}

static ls_status audit_string(auditor *audit) {
    const ls_slice text = audit->text;
    const size_t start = audit->at++;
    while (audit->at < text.length && text.data[audit->at] != '"') {
        if (text.data[audit->at] != '\\') {
            audit->at++;
            continue;
        }
        const unsigned long range = escape_range(text, audit->at);
        const bool pair = range == HIGH_SURROGATE &&
                          escape_range(text, audit->at + ESCAPE_LENGTH) == LOW_SURROGATE;
        if (!pair && (range == HIGH_SURROGATE || range == LOW_SURROGATE))
            return refuse(audit, (ls_slice){text.data + audit->at, ESCAPE_LENGTH},
                          "is half of a surrogate pair, which is not a character");
        audit->at += pair ? 2 * ESCAPE_LENGTH : 2;
    }
    audit->last_string = (ls_slice){text.data + start, ++audit->at - start};
    return LS_OK;
}

static ls_value *decode_key(ls_slice quoted) {
    if (!memchr(quoted.data, '\\', quoted.length))
        return ls_string_n(quoted.data + 1, quoted.length - 2);
    LS_AUTO(char) *copy = strndup(quoted.data, quoted.length);
    json_object *string = copy ? json_tokener_parse(copy) : NULL;
    if (!string) return NULL;
    ls_value *key =
        ls_string_n(json_object_get_string(string), (size_t)json_object_get_string_len(string));
    json_object_put(string);
    return key;
}

static ls_status audit_key(auditor *audit, ls_value *seen) {
    LS_AUTO(ls_value) *key = decode_key(audit->last_string);
    if (!key) return ls_fail_memory(audit->error);
    if (strlen(ls_as_string(key)) != ls_length(key))
        return refuse(audit, audit->last_string, "is a key with a NUL in it: rename it");
    if (ls_lookup(seen, key))
        return refuse(audit, audit->last_string, "is a repeated key: remove or rename one");
    audit->at++;
    return ls_append(seen, LS_TAKE(key)) == LS_OK ? LS_OK : ls_fail_memory(audit->error);
}

static ls_status audit_number(auditor *audit) {
    ls_slice number = {audit->text.data + audit->at, 0};
    while (!strchr(",]}[{\" \t\r\n", ls_slice_at(audit->text, audit->at + number.length)))
        number.length++;
    if (ls_number_length(number) != number.length) return refuse(audit, number, "is not a number");
    LS_AUTO(ls_value) *value = NULL;
    const ls_status status = ls_number_to_value(&value, number);
    if (status == LS_E_LIMIT)
        return refuse(audit, number, "does not fit in 64 bits: write it as a string");
    audit->at += number.length;
    return status == LS_OK ? LS_OK : ls_fail_memory(audit->error);
}

/* Goes to the end of the object that it is in, or of the text. */
static ls_status audit_members(auditor *audit) {
    LS_AUTO(ls_value) *keys = ls_container(LS_SET, 0, NULL);
    if (!keys) return ls_fail_memory(audit->error);
    while (audit->at < audit->text.length) {
        const char next = audit->text.data[audit->at];
        if (next == '\'')
            return refuse(audit, (ls_slice){"'", 1}, "is not a JSON quote: use double quotes");
        if (next == '"') {
            LS_TRY(audit_string(audit));
        } else if (next == ':') {
            LS_TRY(audit_key(audit, keys));
        } else if (next == '-' || ls_is_digit(next)) {
            LS_TRY(audit_number(audit));
        } else {
            audit->at++;
            if (next == '}') break;
            if (next == '{') LS_TRY(audit_members(audit));
        }
    }
    return LS_OK;
}

ls_status ls_json_audit(ls_slice text, ls_error *error) {
    return audit_members(&(auditor){.text = text, .last_string = {"\"\"", 2}, .error = error});
}
