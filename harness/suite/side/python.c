#include "suite/side/python.h"

#include "base/error.h"
#include "path/python/path.h"
#include "signature/expr.h"
#include "signature/spec/spec.h"
#include <inttypes.h>
#include <string.h>

bool ls_sides_are_python_alone(const ls_side_spec *one, const ls_side_spec *other,
                               const ls_job *job) {
    return one->kind == LS_SIDE_PYTHON && other->kind == LS_SIDE_PYTHON &&
           !ls_job_has(job, LS_OPT_SIGNATURE) && !ls_job_has(job, LS_OPT_HEADER);
}

/* One that cannot be read counts, so that declaring it says what is wrong. */
bool ls_arg_declares(const char *spec) {
    LS_AUTO_SPEC_HEAD head = {0};
    return ls_spec_read_head(&head, spec, &(ls_signature){0}, NULL) != LS_OK || head.type;
}

static bool is_declared(const ls_words *specs, const char *name) {
    for (size_t i = 0; i < specs->count; i++) {
        LS_AUTO_SPEC_HEAD head = {0};
        if (ls_spec_read_head(&head, specs->items[i], &(ls_signature){0}, NULL) == LS_OK &&
            strcmp(head.place, name) == 0)
            return true;
    }
    return false;
}

static void declare_fixed(ls_words *specs, const char *name, const ls_value *value) {
    const ls_kind kind = ls_value_kind(value);
    const char *type = kind == LS_TENSOR  ? ls_dtype_name(ls_tensor_dtype(value))
                       : kind == LS_INT   ? "i64"
                       : kind == LS_FLOAT ? "f64"
                       : kind == LS_BOOL  ? "bool"
                                          : NULL;
    const char *start, *end = name;
    if (!type || !*name || ls_scan_name(&start, &end) != strlen(name) || is_declared(specs, name))
        return;
    LS_AUTO_TEXT spec = {0};
    ls_text_printf(&spec, "%s %s", type, name);
    for (size_t axis = 0; axis < ls_tensor_rank(value); axis++)
        ls_text_printf(&spec, "[%" PRId64 "]", ls_tensor_shape(value)[axis]);
    specs->failed |= spec.failed;
    ls_words_add(specs, ls_text_string(&spec));
}

ls_status ls_job_declare_parameters(ls_signature **out, const ls_job *job, const ls_value *fixed,
                                    ls_error *error) {
    *out = NULL;
    LS_AUTO_WORDS specs = {0};
    LS_EACH_SETTING(arg, job, LS_OPT_ARG) {
        if (ls_arg_declares(arg->value)) ls_words_add(&specs, arg->value);
    }
    /* If none has a type, the first is refused for lacking one. */
    if (!specs.count) ls_job_collect(&specs, job, LS_OPT_ARG);
    for (size_t i = 0; i < ls_length(fixed); i++)
        declare_fixed(&specs, ls_as_string(ls_key(fixed, i)), ls_item(fixed, i));
    if (specs.failed) return ls_fail_memory(error);
    if (specs.count) return ls_signature_describe(out, ls_words_list(&specs), error);
    if (job->has_calls || ls_job_has(job, LS_OPT_INPUT) || ls_job_has(job, LS_OPT_REPLAY))
        return LS_OK;
    return ls_fail(error, LS_E_SIGNATURE,
                   "nothing says what the functions take: describe each parameter, as in --arg "
                   "'f32 x[m][k]', or give --input or --signature 'PROTOTYPE'");
}

ls_status ls_side_open_python(ls_path **out, const ls_side_spec *side, const ls_side_build *build,
                              const ls_signature *signature, bool is_python_alone,
                              const ls_job *job, ls_error *error) {
    const ls_setting *interpreter = ls_job_last(job, LS_OPT_PYTHON);
    ls_python_options options = ls_python_defaults();
    options.interpreter = interpreter ? interpreter->value : NULL;
    options.folder = interpreter ? interpreter->folder : NULL;
    options.signature = signature;
    options.backward = build->options.backward;
    options.setup = build->options.setup;
    LS_TRY(ls_path_python(out, build->file, side->function, &options, error));
    if (is_python_alone) LS_TRY(ls_python_path_pair(*out, build->options.globals, error));
    const ls_python_server *server = job->servers[side->is_reference ? 0 : 1];
    if (!server) return LS_OK;
    return ls_python_path_serve(*out, server, ls_job_has(job, LS_OPT_TIMEOUT), error);
}
