#include "generate/sizes.h"

#include "base/error.h"
#include "signature/contract/fields.h"
#include "signature/contract/layout.h"
#include <math.h>
#include <sys/param.h>

/* A case's work is taken to be the product of its sizes, or else its longest buffer. */
enum { USUAL_WORK = 16384, ALL_TOPS_FACTOR = 64, FIXED_PART_FACTOR = 16 };
enum { ASSURED_MULTIPLES = 2, ASSURED_STEPS = 17 };
static const double max_buffer_bytes = LS_MAX_BUFFER_MIB * 0x1p20;
static const int64_t max_size = (int64_t)1 << 61; /* Sums of two cannot overflow. */

typedef struct size {
    size_t position;
    const ls_parameter *parameter;
    bool is_dependent;
    int64_t value, least, step;
    bool is_settled; /* `value` stands, as far as the domain allows. */
} size;

struct ls_sizer {
    const ls_signature *signature;
    double usual_elements; /* Of one buffer. */
    bool holds;
    size_t count;
    size sizes[]; /* Each after those that it depends on. */
};

/* One attempt at the sizes of a case. */
typedef struct attempt {
    ls_sizer *sizer;
    ls_value *args;
    ls_draw *draw;
    ls_aim aim;
    uint64_t step;
    const size *lead;
    const ls_parameter *misfit;
} attempt;

bool ls_dimension_length(int64_t *out, const ls_expr *dimension, const ls_value *args) {
    ls_wide length;
    if (!ls_expr_integer(&length, dimension, args) || length < 0 || length > max_size) return false;
    *out = (int64_t)length;
    return true;
}

double ls_buffer_elements(const ls_parameter *parameter, const ls_value *args) {
    double count = 1;
    for (size_t i = 0; i < parameter->rank; i++) {
        int64_t length;
        if (!ls_dimension_length(&length, parameter->dimensions[i], args)) return -1;
        count *= (double)length;
    }
    return count;
}

static bool is_too_large(const ls_parameter *parameter, double elements) {
    enum { FIELD_BYTES = 128 }; /* About what a field takes as a value. */
    if (!ls_type_is_buffer(parameter->type)) return false;
    const ls_type *element = parameter->type->element;
    const size_t bytes =
        element->size + (element->kind == LS_TYPE_STRUCT ? element->count * FIELD_BYTES : 0);
    return elements * (double)(bytes ? bytes : 1) > max_buffer_bytes;
}

bool ls_buffer_fits(const ls_parameter *parameter, const ls_value *args) {
    const double elements = ls_buffer_elements(parameter, args);
    if (parameter->is_null) return true;
    if (elements < 0 || is_too_large(parameter, elements)) return false;
    ls_layout layout;
    return !ls_parameter_has_layout(parameter) ||
           (!ls_parameter_layout(&layout, parameter, args) &&
            !is_too_large(parameter, (double)layout.rows * fabs((double)layout.stride)));
}

static int64_t as_size(ls_number number) {
    return (int64_t)ls_number_clamp(number, -max_size, max_size);
}

ls_domain *ls_domain_of_size(const ls_parameter *parameter, const ls_value *args) {
    const ls_type *type = ls_type_leaf(parameter->type);
    ls_domain *domain = ls_domain_of_slot(&(ls_slot){parameter, type, parameter->bit_width}, args);
    if (domain && domain->count && parameter->range_count == 0 && !type->enumerators)
        domain->intervals[0].low = 0;
    return domain;
}

ls_value *ls_size_value(const ls_parameter *parameter, int64_t length) {
    const ls_dtype dtype = ls_type_leaf(parameter->type)->dtype;
    if (!ls_type_is_buffer(parameter->type))
        return dtype == LS_B8 ? ls_bool(length != 0) : ls_int(length);
    static const int64_t ones[LS_MAX_DIMENSIONS] = {1, 1, 1, 1, 1, 1, 1, 1};
    ls_value *tensor = ls_tensor(dtype, parameter->rank, ones, NULL);
    if (tensor) ls_element_store_bits(dtype, ls_tensor_data(tensor), (uint64_t)length);
    return tensor;
}

bool ls_size_nearest(int64_t *out, const ls_parameter *parameter, const ls_domain *domain,
                     int64_t wanted) {
    if (domain->count == 0) return false;
    *out = as_size(ls_domain_nearest(domain, wanted));
    if (parameter->multiple <= 1) return true;
    const int64_t multiple = (int64_t)parameter->multiple;
    *out -= *out % multiple;
    if (!ls_domain_contains(domain, *out)) *out += multiple;
    return ls_domain_contains(domain, *out);
}

/* The room above its least value that neither the warm-up nor the cost takes from a size. */
static int64_t assured_room(const ls_parameter *parameter) {
    return parameter->multiple > 1 ? ASSURED_MULTIPLES * (int64_t)parameter->multiple : 0;
}

/* Rounding down would turn most draws into 0 where the multiple is large. */
static int64_t round_up(const ls_parameter *parameter, int64_t value) {
    const int64_t multiple = (int64_t)parameter->multiple;
    return multiple > 1 && value > 0 ? (value + multiple - 1) / multiple * multiple : value;
}

/* Whether the multiple leaves the size nothing but 0, with which a kernel does no work. */
static bool lacks_positive_multiple(const ls_parameter *parameter, const ls_domain *domain) {
    for (size_t i = 0; i < domain->count; i++) {
        const int64_t low = as_size(ls_number_max(domain->intervals[i].low, 1));
        if (round_up(parameter, low) <= as_size(domain->intervals[i].high)) return false;
    }
    return parameter->multiple > 1;
}

/* The largest size in the interval, once the warm-up is over. */
static int64_t top_of(const size *item, const ls_domain *domain, ls_interval interval) {
    const ls_dtype dtype = domain->dtype;
    const bool is_open = ls_dtype_size(dtype) >= sizeof(int32_t) &&
                         (double)(interval.high + domain->step) >= ls_dtype_max(dtype) &&
                         interval.low < interval.high;
    const int64_t high = as_size(interval.high);
    const int64_t room = MAX(MAX(LS_USUAL_SIZE_LIMIT, assured_room(item->parameter)),
                             as_size(ASSURED_STEPS * domain->step));
    return is_open ? as_size(ls_number_max(interval.low, 0)) + room : high;
}

enum { SWEPT_SMALL = 34, SWEPT_AROUND = 3 };
static const int64_t swept_large[] = {40, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024};
enum { SWEEP_LENGTH = SWEPT_SMALL + SWEPT_AROUND * LS_LENGTH_OF(swept_large) };

static int64_t swept(uint64_t step, int64_t low) {
    const int64_t at = (int64_t)(step % SWEEP_LENGTH), past = at - SWEPT_SMALL;
    return past < 0 ? low + at : swept_large[past / SWEPT_AROUND] + past % SWEPT_AROUND - 1;
}

static ls_aim aim_of(const attempt *try, const size *item) {
    if (try->aim == LS_AIM_ALL_TOPS)
        return item->parameter->range_count ? LS_AIM_TOP : LS_AIM_LARGE;
    return item == try->lead ? try->aim : LS_AIM_ANY;
}

static int64_t wish_between(const attempt *try, const size *item, int64_t low, int64_t top) {
    const ls_aim aim = aim_of(try, item);
    const int64_t span = top - low > LS_USUAL_SIZE_LIMIT ? top - low : LS_USUAL_SIZE_LIMIT;
    const int64_t warmed = (int64_t)ceil(ls_draw_warmth(try->draw) * (double)span);
    const int64_t allowed = low + MAX(warmed, assured_room(item->parameter));
    const int64_t high = allowed < top ? allowed : top;

    if (aim == LS_AIM_TOP) return high;
    if (aim == LS_AIM_LARGE) return ls_draw_int(try->draw, low + (high - low) / 2, high);
    if (aim == LS_AIM_SWEEP) {
        const int64_t next = swept(try->step, low);
        if (next >= low && next <= high) return next;
    } else if (item > try->sizer->sizes && ls_draw_one_in(try->draw, 5)) {
        const int64_t previous = item[-1].value;
        if (previous >= low && previous <= high) return previous;
    }
    return ls_draw_size_between(try->draw, low, high);
}

static int64_t wish(const attempt *try, const size *item, const ls_domain *domain) {
    const ls_interval interval = aim_of(try, item) == LS_AIM_TOP
                                     ? ls_domain_hull(domain)
                                     : domain->intervals[ls_draw_below(try->draw, domain->count)];
    const int64_t low = as_size(interval.low), top = top_of(item, domain, interval);
    if (domain->step == 0) return wish_between(try, item, low, top);
    /* A kernel loops over steps, so it is their number that should be sharp. */
    const int64_t step = as_size(domain->step), first = low / step;
    return low + (wish_between(try, item, first, first + (top - low) / step) - first) * step;
}

/* Draws the sizes that are not settled, and moves the others into their present domains. */
static ls_status settle(attempt *try, ls_error *error) {
    for (size_t i = 0; i < try->sizer->count; i++) {
        size *item = &try->sizer->sizes[i];
        LS_AUTO(ls_domain) *domain = ls_domain_of_size(item->parameter, try->args);
        if (!domain) return ls_fail_memory(error);
        const bool has_sizes = ls_size_nearest(&item->least, item->parameter, domain, 0) &&
                               !lacks_positive_multiple(item->parameter, domain);
        if (has_sizes && (!item->is_settled || (item->is_dependent && try->draw &&
                                                !ls_domain_contains(domain, item->value))))
            item->value = wish(try, item, domain);
        item->is_settled = true;
        item->step = MAX(1, as_size(domain->step));
        item->value = round_up(item->parameter, item->value);
        if (!has_sizes || !ls_size_nearest(&item->value, item->parameter, domain, item->value)) {
            try->misfit = item->parameter;
            return LS_OK;
        }
        if (ls_replace(try->args, item->position, ls_size_value(item->parameter, item->value)) !=
            LS_OK)
            return ls_fail_memory(error);
    }
    return LS_OK;
}

static double longest_buffer(const ls_signature *signature, const ls_value *args) {
    double longest = 0;
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        if (signature->parameters[i].rank > 0)
            longest = fmax(longest, ls_buffer_elements(&signature->parameters[i], args));
    return longest;
}

static bool is_too_much_work(const attempt *try) {
    const ls_sizer *sizer = try->sizer;
    const double factor = try->aim == LS_AIM_ALL_TOPS ? ALL_TOPS_FACTOR : 1;
    double product = 1;
    bool all_stated = true;
    for (size_t i = 0; i < sizer->count; i++) {
        const size *item = &sizer->sizes[i];
        if (!item->is_dependent) product *= (double)(llabs(item->value - item->least) + 1);
        all_stated &= item->parameter->range_count > 0;
    }
    /* Nobody asked for a large a[n][n], and its work may well be n^3. */
    return product > factor * USUAL_WORK || longest_buffer(sizer->signature, try->args) >
                                                (all_stated ? factor : 1) * sizer->usual_elements;
}

/* A size to make smaller, most likely a large one, and the lead only if no other can be. */
static size *choose_victim(const attempt *try, bool spare_lead) {
    size *victim = NULL, *lead = NULL;
    double most = 0;
    for (size_t i = 0; i < try->sizer->count; i++) {
        size *item = &try->sizer->sizes[i];
        const int64_t slack = item->value - item->least;
        if (slack <= item->step || slack <= assured_room(item->parameter)) continue;
        const double claim = log2((double)slack) * (1 + ls_draw_unit(try->draw));
        if (item == try->lead) {
            lead = item;
        } else if (claim > most) {
            most = claim;
            victim = item;
        }
    }
    return victim || spare_lead ? victim : lead;
}

static ls_status draw_sizes(attempt *try, ls_error *error) {
    enum { MOST_CUTS = 200, STRETCH_RARITY = 8 };
    /* A domain is the user's word that such sizes matter, whatever they cost. */
    const bool spare_lead = try->lead->parameter->range_count > 0 &&
                            (try->aim == LS_AIM_TOP || ls_draw_one_in(try->draw, STRETCH_RARITY));
    for (size_t i = 0; i < try->sizer->count; i++) try->sizer->sizes[i].is_settled = false;
    LS_TRY(settle(try, error));
    for (int cut = 0; cut < MOST_CUTS && !try->misfit && is_too_much_work(try); cut++) {
        size *victim = choose_victim(try, spare_lead);
        if (!victim) break;
        const int64_t half = (victim->value - victim->least) / 2;
        victim->value =
            ls_draw_size_between(try->draw, victim->least + 1 + half / 4, victim->least + half);
        LS_TRY(settle(try, error));
    }
    return LS_OK;
}

const ls_parameter *ls_unfit_buffer(const ls_signature *signature, const ls_value *args) {
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        if (!signature->parameters[i].is_repeated &&
            !ls_buffer_fits(&signature->parameters[i], args))
            return &signature->parameters[i];
    return NULL;
}

ls_status ls_sizer_draw(const ls_parameter **misfit, ls_value *args, ls_sizer *sizer, ls_draw *draw,
                        ls_aim aim, uint64_t step, ls_error *error) {
    attempt try = {.sizer = sizer, .args = args, .draw = draw, .aim = aim, .step = step};
    const bool holds = sizer->holds;
    sizer->holds = false;
    if (holds) {
        LS_TRY(settle(&try, error));
    } else if (sizer->count > 0) {
        const uint64_t turn = aim == LS_AIM_SWEEP ? step / SWEEP_LENGTH
                              : aim == LS_AIM_TOP ? step
                                                  : ls_draw_bits(draw);
        try.lead = &sizer->sizes[turn % sizer->count];
        LS_TRY(draw_sizes(&try, error));
    }
    *misfit = try.misfit ? try.misfit : ls_unfit_buffer(sizer->signature, args);
    return LS_OK;
}

static ls_status refuse_large_buffers(const attempt *try, ls_error *error) {
    const ls_signature *signature = try->sizer->signature;
    for (size_t i = 0; i < ls_signature_total(signature) && !try->misfit; i++) {
        const ls_parameter *buffer = &signature->parameters[i];
        const double elements = ls_buffer_elements(buffer, try->args);
        if (is_too_large(buffer, elements))
            return ls_fail(error, LS_E_LIMIT,
                           "%s would hold %.0f elements, and a generated buffer may take %d MiB: "
                           "lower the sizes in its --arg",
                           buffer->name, elements, LS_MAX_BUFFER_MIB);
    }
    return LS_OK;
}

/* Measures the smallest case that is not empty, then each stated top beside the least of the rest.
 */
static ls_status try_drawing(ls_sizer *sizer, ls_error *error) {
    LS_AUTO(ls_value) *args = ls_flat_blank(sizer->signature);
    if (!args) return ls_fail_memory(error);
    for (size_t turn = 0; turn <= sizer->count; turn++) {
        attempt try = {.sizer = sizer, .args = args};
        for (size_t i = 0; i < sizer->count; i++) sizer->sizes[i].value = 1;
        size *item = turn > 0 ? &sizer->sizes[turn - 1] : NULL;
        if (item && item->parameter->range_count > 0 && !item->is_dependent) {
            LS_AUTO(ls_domain) *domain = ls_domain_of_size(item->parameter, args);
            if (!domain) return ls_fail_memory(error);
            if (domain->count > 0) item->value = top_of(item, domain, ls_domain_hull(domain));
        }
        LS_TRY(settle(&try, error));
        LS_TRY(refuse_large_buffers(&try, error));
        if (turn == 0 && !try.misfit)
            sizer->usual_elements =
                fmax(USUAL_WORK, FIXED_PART_FACTOR * longest_buffer(sizer->signature, args));
    }
    return LS_OK;
}

ls_status ls_sizer_new(ls_sizer **out, const ls_signature *signature, ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_sizer) *sizer =
        calloc(1, sizeof *sizer + ls_signature_total(signature) * sizeof(size));
    if (!sizer) return ls_fail_memory(error);
    sizer->signature = signature;
    sizer->usual_elements = USUAL_WORK;
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        const ls_parameter *parameter = &signature->parameters[signature->order[i]];
        if (!parameter->is_size) continue;
        sizer->sizes[sizer->count++] =
            (size){.position = signature->order[i],
                   .parameter = parameter,
                   .is_dependent = ls_domain_is_dependent(signature, parameter),
                   .is_settled = true};
    }
    LS_TRY(try_drawing(sizer, error));
    *out = LS_TAKE(sizer);
    return LS_OK;
}

void ls_sizer_hold(ls_sizer *sizer) { sizer->holds = true; }

void ls_sizer_free(ls_sizer *sizer) { free(sizer); }
