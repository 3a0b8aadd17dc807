/* Files that hold one value: a header, the value's bytes, and a checksum of both. */
#include "base/file.h"
#include "format/wire/tags.h"
#include "format/wire/wire.h"
#include "value/value.h"
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum { MAGIC_SIZE = 8, KIND_SIZE = 16, MOST_GIB = 4 };
static const size_t most_bytes = (size_t)MOST_GIB << 30;
static const char magic[MAGIC_SIZE] = {'L', 'O', 'C', 'K', 'S', 'T', 'E', 'P'};

typedef struct stored_header {
    char magic[MAGIC_SIZE];
    char kind[KIND_SIZE]; /* Padded with NULs. */
    uint32_t wire_version, version;
    uint64_t length; /* Of the value. */
} stored_header;

typedef uint64_t checksum;

static ls_status encode_file(ls_text *bytes, const char *what, uint32_t version,
                             const ls_value *value, ls_error *error) {
    stored_header header = {.wire_version = LS_WIRE_VERSION, .version = version};
    if (strlen(what) >= KIND_SIZE)
        return ls_fail(error, LS_E_ARGUMENT, "\"%s\" is too long for a kind of file", what);
    memcpy(header.magic, magic, sizeof magic);
    memcpy(header.kind, what, strlen(what) + 1);
    ls_text_add_bytes(bytes, &header, sizeof header);
    LS_TRY(ls_wire_encode(bytes, value, error));
    header.length = bytes->length - sizeof header;
    memcpy(bytes->data, &header, sizeof header);
    ls_text_add_bytes(bytes, &(checksum){XXH3_64bits(bytes->data, bytes->length)},
                      sizeof(checksum));
    if (bytes->failed) return ls_fail_memory(error);
    if (bytes->length <= most_bytes) return LS_OK;
    return ls_fail(error, LS_E_LIMIT, "a %s can hold at most %d GiB", what, MOST_GIB);
}

ls_status ls_stored_write(const char *file, const char *what, uint32_t version,
                          const ls_value *value, ls_error *error) {
    LS_AUTO_TEXT bytes = {0};
    const ls_status status = encode_file(&bytes, what, version, value, error);
    if (status == LS_OK) return ls_file_write(file, bytes.data, bytes.length, error);
    ls_error_prefix(error, "%s", file);
    return status;
}

static ls_status refuse_kind(const stored_header *header, const char *what, ls_error *error) {
    LS_AUTO(ls_value) *kind = ls_string_n(header->kind, strnlen(header->kind, KIND_SIZE));
    LS_AUTO(char) *quoted = kind ? ls_value_text(kind, 0) : NULL;
    if (!quoted) return ls_fail_memory(error);
    return ls_fail(error, LS_E_FORMAT, "this is a lockstep file of the kind %s, not a %s", quoted,
                   what);
}

static ls_status refuse_damage(const char *cause, ls_error *error) {
    return ls_fail(error, LS_E_FORMAT,
                   "the file is damaged (%s): restore it, copying it as binary, or make it again",
                   cause);
}

static ls_status decode_file(ls_value **out, const ls_text *bytes, const char *what,
                             uint32_t version, const ls_value *const *types, ls_error *error) {
    stored_header header;
    checksum sum;
    if (bytes->length < sizeof magic || memcmp(bytes->data, magic, sizeof magic) != 0)
        return ls_fail(error, LS_E_FORMAT, "this is not a %s that lockstep wrote%s", what,
                       bytes->length ? "" : ": it is empty");
    if (bytes->length < sizeof header + sizeof sum) return refuse_damage("cut short", error);
    const size_t summed = bytes->length - sizeof sum, length = summed - sizeof header;
    memcpy(&header, bytes->data, sizeof header);
    memcpy(&sum, bytes->data + summed, sizeof sum);
    const bool same_kind = strncmp(header.kind, what, KIND_SIZE) == 0;
    /* A later layout may have its checksum elsewhere, so the versions come first. */
    if (header.wire_version > LS_WIRE_VERSION || (same_kind && header.version > version))
        return ls_fail(error, LS_E_FORMAT,
                       "this %s has version %" PRIu32 ".%" PRIu32 ", from a later release than "
                       "lockstep %s: upgrade, or make the file again",
                       what, header.wire_version, header.version, ls_version());
    if (header.length > length) return refuse_damage("cut short", error);
    if (header.length < length) return refuse_damage("bytes were added", error);
    if (sum != XXH3_64bits(bytes->data, summed)) return refuse_damage("wrong checksum", error);
    if (!same_kind) return refuse_kind(&header, what, error);
    return ls_wire_decode(out, bytes->data + sizeof header, length, types, error);
}

ls_status ls_stored_read(ls_value **out, const char *file, const char *what, uint32_t version,
                         const ls_value *const *types, ls_error *error) {
    *out = NULL;
    LS_AUTO_TEXT bytes = {0};
    LS_TRY(ls_file_read(&bytes, file, most_bytes, error));
    const ls_status status = decode_file(out, &bytes, what, version, types, error);
    if (status != LS_OK) ls_error_prefix(error, "%s", file);
    return status;
}

void ls_text_add_check_stem(ls_text *text, const char *check) {
    enum { LONGEST_STEM = 80 };
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const char *colon = strchr(check, ':');
    const char *stem = colon ? colon + 1 : check;
    /* What follows a space tells builds apart, and the hash does that here. */
    for (size_t i = 0; stem[i] && stem[i] != ' ' && i < LONGEST_STEM; i++)
        ls_text_add_bytes(text, strchr(plain, stem[i]) ? &stem[i] : "_", 1);
    ls_text_printf(text, "-%04x", (unsigned)(uint16_t)XXH3_64bits(check, strlen(check)));
}
