/* Whether agreement shows anything: NaN on both sides does not, nor does what neither side wrote.
 */
#include "pair/place.h"
#include "value/tensor.h"
#include <math.h>
#include <string.h>

typedef struct sighting {
    bool nan, unchanged, proof;
} sighting;

static void look_at_tensor(sighting *seen, const ls_value *tensor, const ls_value *before) {
    const ls_dtype dtype = ls_tensor_dtype(tensor);
    const size_t count = ls_tensor_count(tensor);
    const bool comparable = ls_tensor_count(before) == count && ls_tensor_dtype(before) == dtype;
    for (size_t i = 0; i < count && !seen->proof; i++) {
        const void *element = ls_tensor_element(tensor, i);
        if (isnan(ls_element_load(dtype, element)))
            seen->nan = true;
        else if (comparable && !memcmp(element, ls_tensor_element(before, i), ls_dtype_size(dtype)))
            seen->unchanged = true;
        else
            seen->proof = true;
    }
}

/* The value has been compared, so it is known not to nest too deeply. */
static void look_at(sighting *seen, const ls_value *value, const ls_value *before) {
    const ls_kind kind = ls_value_kind(value);
    if (kind == LS_TENSOR) {
        look_at_tensor(seen, value, before);
    } else if (ls_is_container(value)) {
        seen->proof |= before && ls_length(value) != ls_length(before);
        for (size_t i = 0; i < ls_length(value) && !seen->proof; i++)
            look_at(seen, ls_item(value, i), ls_item(before, i));
    } else if (kind == LS_FLOAT && isnan(ls_as_float(value))) {
        seen->nan = true;
    } else if (before && ls_value_identical(value, before)) {
        seen->unchanged = true;
    } else if (kind != LS_NULL) {
        seen->proof = true;
    }
}

bool ls_places_have_unread_pointer(const ls_places *places) {
    for (size_t i = 0; i < places->count; i++)
        if (places->items[i].is_unread) return true;
    return false;
}

ls_evidence ls_places_evidence(const ls_places *places, const ls_pair *pair) {
    ls_evidence evidence = LS_NOTHING_SEEN;
    for (size_t i = 0; i < places->count; i++) {
        const ls_place *place = &places->items[i];
        const ls_value *value = place->values[LS_REFERENCE];
        if (value == place->before || ls_rules_ignore(pair->criteria.rules, place->name)) continue;
        if (place->is_unread) continue;
        sighting seen = {0};
        look_at(&seen, value, place->before);
        if (seen.proof) return LS_PROOF;
        if (seen.nan && !seen.unchanged) evidence = LS_INCONCLUSIVE;
    }
    return evidence;
}
