#include "report/json/value.h"

#include "format/json/json.h"
#include "value/value.h"

void ls_json_add(cJSON **parent, const char *name, cJSON *item) {
    if (*parent && item &&
        (name ? cJSON_AddItemToObject(*parent, name, item) : cJSON_AddItemToArray(*parent, item)))
        return;
    cJSON_Delete(item);
    cJSON_Delete(*parent);
    *parent = NULL;
}

cJSON *ls_json_value(const ls_value *value, size_t budget) {
    LS_AUTO_TEXT text = {0};
    ls_text_add_json(&text, value, budget);
    return text.failed ? NULL : cJSON_CreateRaw(text.data);
}

static cJSON *from_number(ls_value *made) {
    LS_AUTO(ls_value) *number = made;
    return number ? ls_json_value(number, 0) : NULL;
}

cJSON *ls_json_count(uint64_t count) { return from_number(ls_uint(count)); }

cJSON *ls_json_real(double number) { return from_number(ls_float(number)); }
