/* Making unsupported types into what they hide. */
#include "signature/contract/retype.h"

#include "base/error.h"
#include "signature/parameter.h"
#include <limits.h>
#include <string.h>

/* Pointers */

static void take_constness(ls_parameter *parameter, bool is_const) {
    parameter->is_const = is_const;
    if (!parameter->has_direction) parameter->direction = is_const ? LS_IN : LS_INOUT;
}

static ls_status open_pointer(ls_parameter *parameter, const ls_signature *signature,
                              ls_error *error) {
    ls_type *type = parameter->type, *element = NULL;
    LS_TRY(ls_type_target(&element, signature, type, error));
    take_constness(parameter, type->points_to_const);
    return ls_type_become(type, ls_type_pointer(element), error);
}

/* Makes a pointer to pointers, or an array of them, into one to what those point to. */
static ls_status open_rows(ls_parameter *parameter, const ls_signature *signature,
                           ls_error *error) {
    ls_type *type = parameter->type;
    if (type->indirections == LS_MAX_INDIRECTIONS)
        return ls_fail(error, LS_E_LIMIT, "%s may lead through %d arrays of pointers",
                       parameter->name, LS_MAX_INDIRECTIONS);
    LS_TRY(ls_type_keep_declared(type, error));
    ls_type *element = NULL;
    LS_TRY(ls_type_target(&element, signature, type->element, error));
    take_constness(parameter, type->element->points_to_const);
    ls_type_free(type->element);
    type->element = element;
    type->holds_table |= type->kind == LS_TYPE_ARRAY;
    type->kind = LS_TYPE_POINTER;
    type->count = 0;
    type->indirections++;
    return LS_OK;
}

ls_status ls_parameter_open(ls_parameter *parameter, const ls_signature *signature,
                            ls_error *error) {
    ls_type *type = parameter->type;
    if (type->hides == LS_HIDES_FUNCTION) {
        LS_TRY(ls_type_keep_declared(type, error));
        type->kind = LS_TYPE_FUNCTION;
        type->hides = LS_HIDES_NOTHING;
    }
    if (type->hides == LS_HIDES_POINTER) LS_TRY(open_pointer(parameter, signature, error));
    while (type->element && type->element->hides == LS_HIDES_POINTER && !parameter->has_rows)
        LS_TRY(open_rows(parameter, signature, error));
    return LS_OK;
}

/* Unions */

static ls_member *find_member(const ls_type *type, const char *name) {
    for (size_t i = 0; i < type->count; i++)
        if (strcmp(type->members[i].name, name) == 0) return &type->members[i];
    return NULL;
}

static bool is_anonymous_union(const ls_member *member) {
    return member->type->hides == LS_HIDES_UNION && (!*member->name || strchr(member->name, '('));
}

ls_status ls_type_list_members(ls_words *names, const ls_type *type, const ls_signature *signature,
                               ls_error *error) {
    LS_AUTO(ls_type) *alternatives = NULL;
    if (type->hides == LS_HIDES_UNION) {
        LS_TRY(ls_type_target(&alternatives, signature, type, error));
        type = alternatives;
    }
    for (size_t i = 0; i < type->count; i++) {
        if (is_anonymous_union(&type->members[i]))
            LS_TRY(ls_type_list_members(names, type->members[i].type, signature, error));
        else
            ls_words_add(names, type->members[i].name);
    }
    return names->failed ? ls_fail_memory(error) : LS_OK;
}

/* The member with that name, or the anonymous union that has it; or NULL. */
static ls_status find_bearer(ls_member **out, const ls_type *type, const ls_signature *signature,
                             const char *name, ls_error *error) {
    *out = find_member(type, name);
    for (size_t i = 0; i < type->count && !*out; i++) {
        if (!is_anonymous_union(&type->members[i])) continue;
        LS_AUTO_WORDS names = {0};
        LS_TRY(ls_type_list_members(&names, type->members[i].type, signature, error));
        if (ls_list_contains(ls_words_list(&names), name)) *out = &type->members[i];
    }
    return LS_OK;
}

static size_t end_of(const ls_member *member) {
    return member->bit_offset +
           (member->bit_width ? member->bit_width : member->type->size * CHAR_BIT);
}

static bool overlap(const ls_member *left, const ls_member *right) {
    return left->bit_offset < end_of(right) && right->bit_offset < end_of(left);
}

/* Makes a union a struct of the member that bears the name. The members of an anonymous struct
 * stand among the union's own, so those that fit beside it stay too. */
static ls_status choose(ls_type *type, const ls_signature *signature, const char *name,
                        ls_error *error) {
    LS_AUTO(ls_type) *all = NULL;
    LS_TRY(ls_type_target(&all, signature, type, error));
    ls_member *bearer = NULL;
    LS_TRY(find_bearer(&bearer, all, signature, name, error));
    if (!bearer) return LS_OK;
    const ls_member chosen = *bearer;
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        const ls_member member = all->members[i];
        const bool fits = !overlap(&member, &chosen) &&
                          (!kept || end_of(&all->members[kept - 1]) <= member.bit_offset);
        if (member.type == chosen.type || fits) {
            all->members[kept++] = member;
        } else {
            free(member.name);
            ls_type_free(member.type);
        }
    }
    all->count = kept;
    return ls_type_become(type, LS_TAKE(all), error);
}

/* Puts the members of an anonymous one in its place. */
static ls_status splice(ls_type *type, size_t position, ls_error *error) {
    const ls_member outer = type->members[position];
    const size_t added = outer.type->count;
    ls_member *members = reallocarray(type->members, type->count + added, sizeof *members);
    if (!members) return ls_fail_memory(error);
    type->members = members;
    memmove(members + position + added, members + position + 1,
            (type->count - position - 1) * sizeof *members);
    for (size_t i = 0; i < added; i++) {
        members[position + i] = outer.type->members[i];
        members[position + i].bit_offset += outer.bit_offset;
    }
    type->count += added - 1;
    outer.type->count = 0;
    free(outer.name);
    ls_type_free(outer.type);
    return LS_OK;
}

static ls_status fail_no_member(const ls_type *type, const ls_signature *signature,
                                const char *holder, const char *name, ls_error *error) {
    LS_AUTO_WORDS names = {0};
    const ls_type *declared = ls_type_declared(type);
    const bool has_members = declared->kind == LS_TYPE_STRUCT || declared->hides == LS_HIDES_UNION;
    LS_TRY(ls_type_list_members(&names, has_members && !type->is_retyped ? declared : type,
                                signature, error));
    if (ls_list_contains(ls_words_list(&names), name))
        return ls_fail(error, LS_E_SIGNATURE,
                       "%s.%s shares a union with a member that an earlier --arg chose; name only "
                       "one of them",
                       holder, name);
    LS_AUTO_TEXT list = {0};
    for (size_t i = 0; i < names.count; i++)
        ls_text_printf(&list, "%s%s", i ? ", " : "", names.items[i]);
    return ls_fail(error, LS_E_SIGNATURE, "%s has no field %.200s; it has %s", holder, name,
                   names.count ? ls_text_string(&list) : "none");
}

ls_status ls_type_choose_member(ls_member **out, ls_type *type, const ls_signature *signature,
                                const char *holder, const char *name, ls_error *error) {
    *out = NULL;
    if (type->hides == LS_HIDES_UNION) LS_TRY(choose(type, signature, name, error));
    if (type->kind == LS_TYPE_STRUCT) LS_TRY(find_bearer(out, type, signature, name, error));
    if (!*out) return fail_no_member(type, signature, holder, name, error);
    if (!is_anonymous_union(*out)) return LS_OK;
    LS_TRY(ls_type_keep_declared(type, error));
    LS_TRY(choose((*out)->type, signature, name, error));
    LS_TRY(splice(type, (size_t)(*out - type->members), error));
    return ls_type_choose_member(out, type, signature, holder, name, error);
}
