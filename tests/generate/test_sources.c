/* Users' sources, and how they take turns. */
#include "generate/describe.h"

#include "base/file.h"
#include "generate/source/source.h"
#include <lockstep/format.h>

/* The call of a source's letter and the case's index. */
static ls_value *labelled(ls_draw *draw, void *letter) {
    LS_AUTO(char) *label = ls_format("%s%ju", (const char *)letter, (uintmax_t)ls_draw_index(draw));
    return ls_call(ls_string(label));
}

typedef struct trio {
    ls_source *sources[4];
    ls_stream_plan plan;
} trio;

static void trio_clear(trio *three) {
    for (size_t i = 0; i < 3; i++) ls_source_free(three->sources[i]);
}
#define AUTO_TRIO __attribute__((cleanup(trio_clear))) trio

/* Sources a, b and c, of 2 cases, of 3 and of `last`, in a run of 5 cases. */
static void trio_start(trio *three, const char *mix, uint64_t last) {
    static char letters[][2] = {"a", "b", "c"};
    const uint64_t lengths[] = {2, 3, last};
    for (size_t i = 0; i < 3; i++)
        assert_ok(
            ls_source_generator(&three->sources[i], labelled, lengths[i], letters[i], &error));
    three->plan = (ls_stream_plan){
        .sources = (const ls_source *const *)three->sources, .mix = mix, .cases = 5};
}

static char *turns_of(ls_stream *stream, int count) {
    ls_text text = {0};
    for (int i = 0; i < count; i++) {
        LS_AUTO(ls_value) *call = next_case(stream);
        ls_text_printf(&text, "%s%s", i ? " " : "", ls_as_string(arg(call, 0)));
    }
    return ls_text_take(&text);
}

static void assert_turns(const char *mix, const ls_strategies *registry, const char *expected) {
    AUTO_TRIO three = {0};
    trio_start(&three, mix, LS_ENDLESS);
    three.plan.strategies = registry;
    LS_AUTO(ls_stream) *stream = opened(three.plan);
    LS_AUTO(char) *turns = turns_of(stream, (int)(strlen(expected) + 1) / 3);
    cr_assert_str_eq(turns, expected);
}

Test(mix, fixed_strategies_take_their_turns) {
    assert_turns(NULL, NULL, "a0 b0 c0 a1 b1 c1 a0 b2 c2");
    assert_turns("round-robin:2", NULL, "c0 a0 b0 c1");
    assert_turns("constant", NULL, "a0 a1 a0");
    assert_turns("constant:1", NULL, "b0 b1 b2 b0");
    assert_turns("ratios:0,10,30", NULL, "c0 b0 c1 c2 c3 b1 c4 c5");
}

Test(mix, size_proportional_uses_up_all_before_any_restarts) {
    AUTO_TRIO three = {0};
    trio_start(&three, "size-proportional", LS_ENDLESS);
    LS_AUTO(ls_stream) *stream = opened(three.plan);
    LS_AUTO(char) *turns = turns_of(stream, 10);
    for (const char *const *label =
             WORDS("a0", "a1", "b0", "b1", "b2", "c0", "c1", "c2", "c3", "c4");
         *label; label++)
        assert_contains(turns, *label);
    cr_assert(!ls_stream_has_unseen(stream) && !ls_stream_is_spent(stream));
}

Test(mix, random_reaches_every_source_and_finite_ones_end) {
    AUTO_TRIO three = {0};
    trio_start(&three, "random", 4);
    LS_AUTO(ls_stream) *stream = opened(three.plan);
    cr_assert(ls_stream_has_unseen(stream) && !ls_stream_is_spent(stream));
    LS_AUTO(char) *turns = turns_of(stream, 60);
    cr_assert(!ls_stream_has_unseen(stream) && ls_stream_is_spent(stream), "%s", turns);
}

Test(mix, sources_that_get_no_turn_are_named_and_not_waited_for) {
    AUTO_TRIO three = {0};
    trio_start(&three, "constant:2", LS_ENDLESS);
    LS_AUTO(ls_stream) *stream = opened(three.plan);
    cr_assert(!ls_stream_has_unseen(stream));
    LS_AUTO_TEXT remarks = {0};
    ls_text_add_stream_remarks(&remarks, stream);
    assert_contains(remarks.data, "takes no case from");
}

Test(mix, bad_ones_are_refused_with_the_cause) {
    static const char *const refusals[][2] = {
        {"ratios", "each of the 3 sources"},  {"ratios:1,2", "each of the 3 sources"},
        {"ratios:1,,2", "missing"},           {"ratios:1,-1,2", "negative"},
        {"ratios:0,0,0", "all ratios are 0"}, {"ratios:1,nan,1", "not a number"},
        {"constant:3", "from 0 to 2"},        {"round-robin:-1", "from 0 to 2"},
        {"random:4", "no argument"},          {"shuffle", "size-proportional"}};
    for (size_t i = 0; i < LS_LENGTH_OF(refusals); i++) {
        AUTO_TRIO three = {0};
        trio_start(&three, refusals[i][0], 1);
        ls_stream *stream;
        assert_fails(ls_stream_open(&stream, &three.plan, &error), LS_E_ARGUMENT, refusals[i][1]);
    }
}

static ls_status start_counting(void **state, const char *argument, size_t count,
                                const uint64_t *lengths, ls_error *error) {
    (void)argument, (void)error;
    cr_assert(count == 3 && lengths[2] == 5, "an endless source is as long as the run");
    *state = calloc(1, sizeof(size_t));
    return LS_OK;
}

static size_t next_backwards(void *state, ls_draw *draw) {
    (void)draw;
    return 2 - (*(size_t *)state)++ % 3;
}

Test(mix, users_add_strategies) {
    const ls_strategy backwards = {.size = sizeof backwards,
                                   .name = "backwards",
                                   .exhausts = true,
                                   .start = start_counting,
                                   .next = next_backwards,
                                   .stop = free};
    ls_strategies *registry;
    assert_ok(ls_strategies_new(&registry, &error));
    assert_ok(ls_strategies_add(registry, &backwards, &error));
    assert_fails(ls_strategies_add(registry, &backwards, &error), LS_E_ARGUMENT, "taken");
    cr_assert(ls_strategies_find(registry, "constant")->exhausts &&
              !ls_strategies_find(registry, "random")->exhausts);
    assert_turns("backwards", registry, "c0 b0 a0 c1 b1 a1 c2 b2 a0");
    ls_strategies_free(registry);
}

TestSuite(recorded, .init = enter_scratch, .fini = leave_scratch);

static void save(const char *file, ls_value *value) {
    assert_ok(ls_write_file(value, file, &error));
    ls_value_free(value);
}

static ls_source *files(const char *name, size_t batch, bool keep_last) {
    ls_source *source;
    assert_ok(ls_source_files(&source, name, &error));
    if (batch) assert_ok(ls_source_batched(&source, source, batch, keep_last, &error));
    return source;
}

/* Reads the source, which it takes, to its end: a line for each case, then the remarks or the
 * error. */
static void assert_reads(ls_source *taken, const char *const *parameters, const char *expected) {
    LS_AUTO(ls_source) *source = taken;
    LS_AUTO(ls_signature) *signature = described(parameters);
    ls_stream_plan plan = plan_for(signature, 0);
    plan.sources = (const ls_source *const[]){source, NULL};
    plan.mix = "constant:2";
    LS_AUTO(ls_stream) *stream = opened(plan);
    LS_AUTO_TEXT text = {0};
    while (!ls_stream_is_spent(stream)) {
        LS_AUTO(ls_value) *call = NULL;
        ls_error error;
        if (ls_stream_next(&call, stream, &error) == LS_OK)
            ls_text_add_value(&text, ls_call_args(call), 0);
        else
            ls_text_add(&text, error.message);
        ls_text_add(&text, "\n");
    }
    ls_text_add_stream_remarks(&text, stream);
    ls_text_add_stream_omissions(&text, stream);
    assert_contains(text.data, expected);
}

Test(recorded, members_bind_by_name_and_a_lone_array_to_the_only_input) {
    write_text("case.json", "{\"scale\": 2, \"x\": [1, 2, 3]}");
    assert_reads(files("case.json", 0, false), WORDS("f32 x[n]", "i32 scale"),
                 "([1, 2, 3], 2, 3)\n");
    save("x.npy", ls_vector_f32(4, 5));
    assert_reads(files("x.npy", 0, false), WORDS("out f32 y[n]", "f32 x[n]"),
                 "([0, 0], [4, 5], 2)\n");
    assert_reads(files("x.npy", 0, false), WORDS("f32 y[n]", "f32 x[n]"),
                 "x.npy: it holds one array without a name");
}

Test(recorded, batches_join_files_in_natural_order_and_say_what_they_drop) {
    const char *const *sum = WORDS("f32 x[n]", "f32 scale");
    for (int step = 8; step <= 10; step++) {
        LS_AUTO(char) *file = ls_format("run/step%d.npz", step);
        save(file, ls_dict(ls_string("x"), ls_vector_f32((float)step), ls_string("n"),
                           ls_tensor(LS_I64, 0, NULL, &(int64_t){1}), ls_string("scale"),
                           ls_tensor(LS_F32, 0, NULL, &(float){0.5f})));
    }
    assert_reads(files("run", 2, false), sum,
                 "([8, 9], 0.5, 2)\ndropped the short last batch of run (1 of 2");
    assert_reads(files("run", 2, true), sum, "([8, 9], 0.5, 2)\n([10], 0.5, 1)\n");
    ls_source *source;
    assert_fails(ls_source_batched(&source, files("run", 0, false), 4, false, &error), LS_E_EMPTY,
                 "--keep-last");
}

Test(recorded, a_list_of_objects_is_many_cases_whose_numbers_must_agree_in_a_batch) {
    write_text("cases.json",
               "[{\"x\": [1], \"k\": 1}, {\"x\": [2, 3], \"k\": 1}, {\"x\": [], \"k\": 2}]");
    assert_reads(files("cases.json", 2, false), WORDS("f32 x[n]", "i32 k"), "([1, 2, 3], 1, 3)\n");
    assert_reads(files("cases.json", 3, false), WORDS("f32 x[n]", "i32 k"),
                 "batch 1 of cases.json, from case 1: k differs");
}

Test(recorded, errors_name_the_file) {
    ls_source *source;
    assert_fails(ls_source_files(&source, "absent.npz", &error), LS_E_IO, "absent.npz");
    assert_ok(ls_folder_make("run", &error));
    assert_fails(ls_source_files(&source, "run", &error), LS_E_EMPTY, "run has no files");
    write_text("run/odd.json", "{\"z\": [1]}");
    assert_reads(files("run", 0, false), WORDS("f32 x[n]"), "run/odd.json: ");
}

static ls_value *gives_nothing(ls_draw *draw, void *user) {
    (void)draw;
    return user;
}

Test(sources, take_lists_of_calls_and_refuse_what_is_not_a_call) {
    LS_AUTO(ls_value) *calls =
        ls_list(ls_call(ls_vector_f32(1), ls_int(1)), ls_call(ls_vector_f32(2), ls_int(1)));
    ls_source *source;
    assert_ok(ls_source_calls(&source, calls, &error));
    assert_ok(ls_source_batched(&source, source, 2, false, &error));
    assert_reads(source, WORDS("f32 x[n]"), "([1, 2], 2)\n");
    assert_fails(ls_source_calls(&source, ls_call_args(ls_item(calls, 0)), &error), LS_E_ARGUMENT,
                 "item 0 is not a call");
    assert_ok(ls_source_generator(&source, gives_nothing, 1, NULL, &error));
    assert_reads(source, WORDS("f32 x[n]"), "the generator gave NULL");
}
