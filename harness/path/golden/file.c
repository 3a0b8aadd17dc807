/* A recording on disk. Version 1 stored its dict as it is, and version 2 stores it deflated. */
#include "files/output.h"
#include "format/wire/wire.h"
#include "path/golden/golden.h"
#include <zlib.h>

enum { GREATEST_RATIO = 1032 }; /* That deflate can reach. */

static ls_status deflated(ls_value **out, const ls_value *recording, ls_error *error) {
    LS_AUTO_TEXT plain = {0};
    LS_TRY(ls_wire_encode(&plain, recording, error));
    uLongf length = compressBound(plain.length);
    LS_AUTO(char) *packed = malloc(length);
    if (!packed || plain.failed ||
        compress((Bytef *)packed, &length, (const Bytef *)plain.data, plain.length) != Z_OK)
        return ls_fail_memory(error);
    *out = ls_dict(ls_string("length"), ls_uint(plain.length), ls_string("deflated"),
                   ls_bytes(packed, length));
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_golden_write(const char *file, const ls_value *recording, ls_error *error) {
    LS_AUTO(ls_value) *stored = NULL;
    const ls_status status = deflated(&stored, recording, error);
    if (status == LS_OK)
        return ls_stored_write(file, LS_GOLDEN_KIND, LS_GOLDEN_VERSION, stored, error);
    ls_error_prefix(error, "%s", file);
    return status;
}

static ls_status inflated(ls_value **out, const ls_value *stored, const ls_value *const *types,
                          ls_error *error) {
    const ls_value *packed = ls_field(stored, "deflated");
    uLongf length = ls_as_uint(ls_field(stored, "length"));
    const bool plausible = ls_as_string(packed) && length / GREATEST_RATIO <= ls_length(packed);
    LS_AUTO(char) *plain = plausible ? malloc(length + 1) : NULL;
    if (plausible && !plain) return ls_fail_memory(error);
    if (!plausible || uncompress((Bytef *)plain, &length, (const Bytef *)ls_as_string(packed),
                                 ls_length(packed)) != Z_OK)
        return ls_fail(error, LS_E_FORMAT, "the recording does not inflate: record it again");
    return ls_wire_decode(out, plain, length, types, error);
}

ls_status ls_golden_read(ls_value **out, const char *file, ls_error *error) {
    LS_AUTO(ls_value) *output = ls_output_value("", "", 0);
    if (!output) return ls_fail_memory(error);
    const ls_value *const types[] = {output, NULL};
    LS_AUTO(ls_value) *stored = NULL;
    LS_TRY(ls_stored_read(&stored, file, LS_GOLDEN_KIND, LS_GOLDEN_VERSION, types, error));
    const uint64_t version = ls_field(stored, "deflated") ? LS_GOLDEN_VERSION : 1;
    *out = version == 1 ? ls_value_ref(stored) : NULL;
    const ls_status status = *out ? LS_OK : inflated(out, stored, types, error);
    if (status != LS_OK) {
        ls_error_prefix(error, "%s", file);
        return status;
    }
    if (!ls_as_string(ls_field(*out, "reference")) || !ls_length(ls_field(*out, "calls")))
        return ls_fail(error, LS_E_FORMAT, "%s holds no cases: record it again", file);
    return ls_put_field(*out, "version", ls_uint(version)) == LS_OK ? LS_OK : ls_fail_memory(error);
}
