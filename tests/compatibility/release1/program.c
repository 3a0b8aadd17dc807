/* A user's program from the time of the headers beside it. Like them, it never changes. */
#include <lockstep/lockstep.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define EXPECT(truth) expect(truth, #truth, __LINE__)
#define OK(call) EXPECT((call) == LS_OK)

static ls_error error;

static void expect(bool truth, const char *text, int line) {
    if (truth) return;
    fprintf(stderr, "line %d: %s\n%s\n", line, text, error.message);
    exit(1);
}

/* A copy with junk behind it, which a library that read past the struct's end would take in. */
#define FENCED(options) fenced(&(options), sizeof(options))

static const void *fenced(const void *options, size_t size) {
    enum { JUNK = 1024 };
    char *copy = malloc(size + JUNK);
    EXPECT(copy != NULL);
    memset(copy + size, 0xA5, JUNK);
    return memcpy(copy, options, size);
}

static void write_text(const char *file, const char *text) {
    FILE *stream = fopen(file, "w");
    EXPECT(stream && fputs(text, stream) >= 0 && fclose(stream) == 0);
}

static bool is_long(const ls_value *tensor, void *least) {
    return ls_tensor_count(tensor) >= *(size_t *)least;
}

static void *copy_number(const void *number) { return (void *)fenced(number, sizeof(double)); }
static ls_value *flatten_number(void *number) { return ls_float(*(double *)number); }

static void values(void) {
    ls_value *value = ls_dict(ls_string("a"), ls_vector_f32(1), ls_string("b"),
                              ls_list(ls_vector_f32(1, 2, 3, 4)));
    ls_flatten_options flatten = ls_flatten_defaults();
    flatten.keep = is_long;
    flatten.user = &(size_t){2};
    ls_value *tensors, *shards;
    OK(ls_flatten(&tensors, value, FENCED(flatten), &error));
    EXPECT(ls_length(tensors) == 1 && ls_value_kind(ls_field(value, "b")) == LS_LIST);
    OK(ls_shard(&shards, ls_item(tensors, 0), 0, 2, &error));
    EXPECT(ls_tensor_dtype(ls_item(shards, 1)) == LS_F32);
    EXPECT(ls_tensor_get(ls_item(shards, 1), 0) == 3);

    const ls_custom_type number = {sizeof number, "number", copy_number, free, flatten_number};
    const ls_custom_type *type = FENCED(number);
    ls_diff *diff;
    OK(ls_compare(&diff, ls_custom(type, copy_number(&(double){1})),
                  ls_custom(type, copy_number(&(double){2})), NULL, &error));
    EXPECT(ls_diff_count(diff) == 1);

    EXPECT(strcmp(ls_dtype_name(LS_F8_E5M2), "f8e5m2") == 0);
    EXPECT(strcmp(ls_mismatch_kind_name(LS_MISMATCH_NONDETERMINISTIC), "nondeterministic") == 0);
    EXPECT(strcmp(ls_verdict_name(LS_XFAIL), "xfail") == 0);
    EXPECT(ls_read_file(&value, "missing.npy", NULL, &error) == LS_E_IO);
    EXPECT(error.status == LS_E_IO && strstr(error.message, "missing.npy"));
}

static void comparisons(void) {
    ls_compare_options compare = ls_compare_defaults();
    compare.rtol = 0.01;
    compare.ignore = WORDS("*[1]");
    ls_diff *diff;
    OK(ls_compare(&diff, ls_list(ls_vector_f32(1, 2, 4), ls_int(1)),
                  ls_list(ls_vector_f32(1.001f, 2, 5), ls_int(2)), FENCED(compare), &error));
    const ls_mismatch *found = ls_diff_at(diff, 0);
    EXPECT(ls_diff_count(diff) == 1 && found->kind == LS_MISMATCH_VALUE);
    EXPECT(strcmp(found->at, "value[0]") == 0 && found->rank == 1 && found->worst[0] == 2);
    EXPECT(found->distance->differing == 1 && found->distance->max_abs == 1);
    EXPECT(atof(found->reference) == 4 && atof(found->candidate) == 5);
}

static void files_and_reports(void) {
    write_text("a.bin", "ab");
    write_text("b.bin", "ac");
    ls_read_options read = ls_read_defaults();
    read.raw = "u8";
    ls_value *bytes;
    OK(ls_read_file(&bytes, "a.bin", FENCED(read), &error));
    EXPECT(ls_tensor_get(bytes, 1) == 'b');

    ls_compare_options compare = ls_compare_defaults();
    ls_files_options files = ls_files_defaults();
    files.compare = FENCED(compare);
    files.raw = "u8";
    ls_report *report, *merged;
    OK(ls_report_new(&report, &error));
    OK(ls_compare_files(report, "a.bin", "b.bin", FENCED(files), &error));
    OK(ls_report_write(report, LS_REPORT_JSON, "report.json", &error));
    OK(ls_report_merge(&merged, WORDS("report.json"), &error));
    EXPECT(ls_report_count(merged) == 1 && ls_report_verdict(merged) == LS_MISMATCH);
    char *junit;
    OK(ls_report_render(&junit, merged, LS_REPORT_JUNIT, &error));
    EXPECT(strstr(junit, "<failure") != NULL);
}

static ls_value *scale(ls_frame *frame, void *factor) {
    ls_value *x = ls_frame_arg(frame, 0);
    for (size_t i = 0; i < ls_tensor_count(x); i++)
        ls_tensor_set(x, i, *(double *)factor * ls_tensor_get(x, i));
    return ls_value_ref(x);
}

static ls_path *scaling(double *factor) {
    ls_callback_options options = ls_callback_defaults();
    options.user = factor;
    ls_path *path;
    OK(ls_path_callback(&path, "scale", scale, FENCED(options), &error));
    return path;
}

static ls_value *invoke(ls_frame *frame, void *path) {
    return ls_frame_invoke(frame, path, ls_call(ls_value_ref(ls_frame_arg(frame, 0))));
}

static ls_value *draw_call(ls_draw *draw, void *count) {
    ++*(int *)count;
    return ls_call(ls_draw_tensor(draw, LS_F32, LS_SHAPE(4), 1, 2));
}

static size_t always_first(void *state, ls_draw *draw) { return 0; }

static ls_verdict search(const ls_path *reference, const ls_path *candidate,
                         ls_check_options options) {
    options.cases = 20;
    ls_result *result;
    OK(ls_check_search(&result, reference, candidate, FENCED(options), &error));
    return ls_result_verdict(result);
}

static void callbacks(void) {
    double two = 2, three = 3;
    int drawn = 0;
    ls_source *source;
    OK(ls_source_generator(&source, draw_call, LS_ENDLESS, &drawn, &error));
    const ls_strategy first = {.size = sizeof first, .name = "first", .next = always_first};
    ls_strategies *strategies;
    OK(ls_strategies_new(&strategies, &error));
    OK(ls_strategies_add(strategies, FENCED(first), &error));
    ls_check_options check = ls_check_defaults();
    check.sources = (const ls_source *const[]){source, NULL};
    check.strategies = strategies;
    check.mix = "first";

    ls_sharded_options sharded = ls_sharded_defaults();
    const ls_split rows = {LS_SPLIT_AXIS, 0};
    sharded.rf = 2;
    sharded.data = (ls_split_plan){1, &rows, 1, &rows};
    ls_path *halves, *outer;
    OK(ls_path_sharded(&halves, scaling(&two), FENCED(sharded), &error));
    EXPECT(search(scaling(&two), halves, check) == LS_PASS && drawn >= 20);
    EXPECT(search(scaling(&three), halves, check) == LS_MISMATCH);

    ls_callback_options composite = ls_callback_defaults();
    composite.user = scaling(&two);
    OK(ls_path_callback(&outer, "outer", invoke, FENCED(composite), &error));
    ls_outcome *outcome;
    OK(ls_path_trace(&outcome, outer, ls_call(ls_vector_f32(4)), 60, &error));
    EXPECT(ls_outcome_ending(outcome) == LS_RETURNED);
    const ls_step *step = ls_trace_find(ls_outcome_trace(outcome), "scale", 1);
    EXPECT(step && step->is_leaf && ls_as_float(ls_field(step->outputs, "result")) == 8);
}

static void count_result(void *count, const ls_result *result) { ++*(int *)count; }

static void functions(const char *interpreter) {
    write_text("k.c", "unsigned half(unsigned x) { return x / 2; }\n"
                      "unsigned shift(unsigned x) { return x >> BITS; }\n");
    write_text("k.py", "def half(x): return int(x) // 2\n");
    ls_build_options build = ls_build_defaults();
    build.flags = WORDS("-DBITS=1");
    ls_path *half, *shift, *python;
    OK(ls_path_source(&half, "k.c", "half", FENCED(build), &error));
    OK(ls_path_source(&shift, "k.c", "shift", FENCED(build), &error));
    OK(ls_signature_arg(ls_path_signature(half), "x=0..1000", &error));
    EXPECT(search(half, shift, ls_check_defaults()) == LS_PASS);

    ls_python_options options = ls_python_defaults();
    options.interpreter = interpreter;
    OK(ls_path_python(&python, "k.py", "half", FENCED(options), &error));
    EXPECT(search(half, python, ls_check_defaults()) == LS_PASS);

    ls_job *job;
    ls_suite *suite;
    ls_report *report;
    int finished = 0;
    ls_run_options run = ls_run_defaults();
    run.finished = count_result;
    run.user = &finished;
    OK(ls_job_new(&job, &error));
    OK(ls_job_parse(job, "k.c --ref half --cand shift -DBITS=2", &error));
    OK(ls_suite_new(&suite, job, &error));
    OK(ls_suite_run(&report, suite, FENCED(run), &error));
    EXPECT(finished == 1 && ls_report_verdict(report) == LS_MISMATCH);
}

static void programs(void) {
    ls_program_options options = ls_program_defaults();
    options.arguments = WORDS("one");
    ls_path *given, *same, *other;
    OK(ls_path_command(&given, "echo", FENCED(options), &error));
    OK(ls_path_command(&same, "echo one", NULL, &error));
    OK(ls_path_command(&other, "echo two", NULL, &error));
    EXPECT(search(given, same, ls_check_defaults()) == LS_PASS);
    EXPECT(search(given, other, ls_check_defaults()) == LS_MISMATCH);
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    values();
    comparisons();
    files_and_reports();
    callbacks();
    functions(arguments[1]);
    programs();
    return 0;
}
