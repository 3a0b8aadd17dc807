#include "paths.h"

#include "language.h"
#include <criterion/criterion.h>
#include <limits.h>
#include <sys/stat.h>

/* Nested dicts, as lockstep makes of the translation's nested structs. */
static ls_value *value_of(const node *part, int32_t variables[VARIABLES]) {
    if (part->kind != RECORD) return ls_int(evaluate(part, variables));
    ls_value *dict = ls_container(LS_DICT, 0, NULL);
    for (const node *field = part->fields; field; field = field->next)
        cr_assert_eq(ls_put(dict, ls_string(field->name), value_of(field, variables)), LS_OK);
    return dict;
}

static ls_value *interpret(ls_frame *frame, void *text) {
    program parsed;
    if (!parse(&parsed, text))
        return ls_frame_raise(frame, "SyntaxError", "expected %s at column %zu", parsed.expected,
                              parsed.column);
    ls_value *cell = ls_frame_arg(frame, CELL), *globals = ls_frame_globals(frame);
    int32_t variables[VARIABLES] = {
        [X] = (int32_t)ls_as_int(ls_frame_arg(frame, X)),
        [Y] = (int32_t)ls_as_int(ls_frame_arg(frame, Y)),
        [CELL] = (int32_t)ls_as_int(cell),
        [TOTAL] = (int32_t)ls_as_int(ls_field(globals, "total")),
    };
    ls_value *result = value_of(parsed.record, variables);
    /* The frame is this side's own copy. What is left in it is compared afterwards. */
    ls_tensor_set(cell, 0, variables[CELL]);
    cr_assert_eq(ls_put(globals, ls_string("total"), ls_int(variables[TOTAL])), LS_OK);
    return result;
}

ls_path *interpreter_path(const char *text) {
    ls_callback_options options = ls_callback_defaults();
    options.user = (void *)text;
    ls_path *path;
    ls_error error;
    cr_assert_eq(ls_path_callback(&path, "interpreter", interpret, &options, &error), LS_OK, "%s",
                 error.message);
    return path;
}

char *translation(const char *text) {
    program parsed;
    cr_assert(parse(&parsed, text), "expected %s at column %zu", parsed.expected, parsed.column);
    char *code = NULL;
    size_t length;
    FILE *stream = open_memstream(&code, &length);
    cr_assert_not_null(stream);
    translate(stream, parsed.record);
    cr_assert_eq(fclose(stream), 0);
    return code;
}

ls_path *compiled_path(const char *code, const ls_build_options *options) {
    /* Tests run side by side, so each has a file of its own. It stays, to be read after a failure.
     */
    char file[PATH_MAX];
    snprintf(file, sizeof file, ".lockstep/%s.c", criterion_current_test->name);
    mkdir(".lockstep", S_IRWXU);
    FILE *stream = fopen(file, "w");
    cr_assert(stream && fputs(code, stream) >= 0 && fclose(stream) == 0, "cannot write %s", file);

    ls_path *path;
    ls_error error;
    cr_assert_eq(ls_path_source(&path, file, "run", options, &error), LS_OK, "%s", error.message);
    return path;
}
