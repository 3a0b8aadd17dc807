/* The functions and variables of a translation unit, as JSON. They are found through the indexer,
 * which, unlike clang_isCursorDefinition(), knows a definition whose body was skipped. */
#include "worker/parse/parse.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Of several declarations, the one that says most is described. */
typedef enum detail { BARE, PROTOTYPE, NAMED_PARAMETERS, DEFINITION } detail;

typedef struct entity {
    char *key; /* In C++, overloads share a name. */
    char *name;
    CXCursor cursor;
    detail known;
    bool is_reported, is_overloaded, is_cxx;
    struct entity *next;
} entity;

typedef struct collection {
    const char *wanted;
    bool has_wanted, is_cxx;
    void *by_key; /* For tsearch(). */
    entity *first, **end;
} collection;

static int compare_names(const void *left, const void *right) {
    return strcmp(((const entity *)left)->name, ((const entity *)right)->name);
}

static int compare_keys(const void *left, const void *right) {
    return strcmp(((const entity *)left)->key, ((const entity *)right)->key);
}

static void free_entity(void *data) {
    free(((entity *)data)->key);
    free(((entity *)data)->name);
    free(data);
}

static bool is_function(CXCursor cursor) {
    return cursor.kind == CXCursor_FunctionDecl ||
           (cursor.kind == CXCursor_CXXMethod && clang_CXXMethod_isStatic(cursor));
}

static detail detail_of(const CXIdxDeclInfo *info) {
    if (info->isDefinition) return DEFINITION;
    if (clang_getCanonicalType(clang_getCursorType(info->cursor)).kind != CXType_FunctionProto)
        return BARE;
    char *name = ls_take_string(clang_getCursorSpelling(clang_Cursor_getArgument(info->cursor, 0)));
    const bool is_named = *name;
    free(name);
    return is_named ? NAMED_PARAMETERS : PROTOTYPE;
}

static entity *find_or_add(collection *all, const char *key, const char *name) {
    entity *added = ls_allocate(sizeof *added);
    added->key = ls_checked(strdup(key));
    added->name = ls_checked(strdup(name));
    added->is_cxx = all->is_cxx;
    entity *found = *(entity **)ls_checked(tsearch(added, &all->by_key, compare_keys));
    if (found == added) {
        *all->end = added;
        all->end = &added->next;
    } else {
        free_entity(added);
    }
    return found;
}

static void collect_wanted(collection *all, CXCursor variable) {
    const CXCursor function = ls_pointed_function(variable);
    if (!is_function(function)) return;
    entity *found = find_or_add(all, LS_PARSE_WANTED, all->wanted);
    found->cursor = function;
    found->known = NAMED_PARAMETERS;
    found->is_reported = all->has_wanted = true;
}

static entity *find_cxx_entity(collection *all, const CXIdxDeclInfo *info) {
    const CXIdxEntityInfo *about = info->entityInfo;
    if (strcmp(about->name, LS_PARSE_WANTED) == 0) {
        collect_wanted(all, info->cursor);
        return NULL;
    }
    if (about->templateKind != CXIdxEntity_NonTemplate || !about->USR ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(info->cursor)))
        return NULL;
    char *name = ls_qualified_name(info->cursor);
    entity *found = name ? find_or_add(all, about->USR, name) : NULL;
    free(name);
    return found;
}

static void keep(void *data) { (void)data; }

static void tell_overloads_apart(const collection *all) {
    void *by_name = NULL;
    for (entity *each = all->first; each; each = each->next) {
        if (strcmp(each->key, LS_PARSE_WANTED) == 0) continue;
        entity *first = *(entity **)ls_checked(tsearch(each, &by_name, compare_names));
        if (first != each) first->is_overloaded = each->is_overloaded = true;
    }
    tdestroy(by_name, keep);
    for (entity *each = all->first; each; each = each->next) {
        if (!each->is_overloaded || !is_function(each->cursor)) continue;
        char *name = ls_overload_name(each->name, each->cursor);
        free(each->name);
        each->name = name;
    }
}

static void collect(CXClientData data, const CXIdxDeclInfo *info) {
    collection *all = data;
    const CXCursor cursor = info->cursor;
    const char *name = info->entityInfo->name;
    if (!name || (!is_function(cursor) && cursor.kind != CXCursor_VarDecl)) return;

    entity *found = all->is_cxx ? find_cxx_entity(all, info) : find_or_add(all, name, name);
    if (!found) return;
    const bool is_wanted = is_function(cursor) && strcmp(found->name, all->wanted) == 0;
    all->has_wanted |= is_wanted;
    found->is_reported |=
        is_wanted || !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
    const detail known = found->is_reported ? detail_of(info) : BARE;
    if (known < found->known) return;
    found->known = known;
    found->cursor = cursor;
}

static bool is_size_t(CXType type) {
    while (type.kind == CXType_Typedef || type.kind == CXType_Elaborated) {
        char *name = ls_take_string(clang_getTypedefName(type));
        const bool found = strcmp(name, "size_t") == 0;
        free(name);
        if (found) return true;
        type = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
    }
    return false;
}

/* Arrays become a pointer to their innermost element, with a list of bounds. */
static void add_pointer(cJSON *json, CXType type, CXCursor parameter) {
    cJSON *bounds = cJSON_AddArrayToObject(json, "bounds");
    CXType element = type;
    if (type.kind == CXType_Pointer) {
        element = clang_getPointeeType(type);
        cJSON_AddItemToArray(bounds, cJSON_CreateNull());
    } else if (ls_is_reference(type)) {
        element = clang_getPointeeType(type);
        /* A pointer to a struct has no length unless it is given one. */
        const bool is_struct =
            element.kind == CXType_Record && ls_complex_part(element).kind == CXType_Invalid;
        if (!ls_is_array(element))
            cJSON_AddItemToArray(bounds, is_struct ? cJSON_CreateNull() : cJSON_CreateString("1"));
    }
    cJSON_AddBoolToObject(json, "const", ls_is_constant(element));
    for (; ls_is_array(element); element = clang_getArrayElementType(element))
        cJSON_AddItemToArray(bounds, ls_describe_bound(element, parameter));
    cJSON_AddItemToObject(
        json, "type",
        ls_with_promise(ls_describe_pointer(type, element), clang_getCursorType(parameter)));
}

static cJSON *describe_parameter(CXCursor parameter) {
    cJSON *json = cJSON_CreateObject();
    ls_add_clang_string(json, "name", clang_getCursorSpelling(parameter));
    /* From the cursor: in the function's type, arrays have decayed. */
    const CXType written = clang_getCursorType(parameter), type = clang_getCanonicalType(written);
    if (ls_is_unread(parameter)) {
        cJSON_AddItemToObject(json, "type", ls_describe_unread(written));
    } else if (type.kind == CXType_Pointer || ls_is_reference(type) || ls_is_array(type)) {
        add_pointer(json, type, parameter);
    } else if (type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto) {
        cJSON_AddItemToObject(json, "type", ls_describe_pointer(type, type));
    } else {
        cJSON_AddBoolToObject(json, "size_t", is_size_t(written));
        cJSON_AddItemToObject(json, "type", ls_describe_type(type));
    }
    return json;
}

static cJSON *describe_entity(const entity *described) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", described->name);
    cJSON_AddBoolToObject(json, "static",
                          clang_getCursorLinkage(described->cursor) != CXLinkage_External);
    cJSON_AddBoolToObject(json, "defined", described->known == DEFINITION);
    if (!described->is_cxx) ls_add_assumptions(json, described->cursor);
    return json;
}

static cJSON *describe_function(const entity *function) {
    const CXCursor cursor = function->cursor;
    const CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    cJSON *json = describe_entity(function);
    /* A thunk takes the address of a C++ function by its name. */
    if (function->is_cxx)
        cJSON_AddStringToObject(json, "symbol", function->name);
    else
        ls_add_clang_string(json, "symbol", clang_Cursor_getMangling(cursor));
    cJSON_AddBoolToObject(json, "inline", (cJSON_bool)clang_Cursor_isFunctionInlined(cursor));
    if (clang_getFunctionTypeCallingConv(type) != CXCallingConv_C)
        cJSON_AddTrueToObject(json, "own_convention");
    if (function->known == BARE)
        cJSON_AddStringToObject(json, "obstacle", "is declared without its parameters");
    else if (type.kind == CXType_FunctionProto && clang_isFunctionTypeVariadic(type))
        cJSON_AddStringToObject(json, "obstacle", "takes a variable number of arguments");
    cJSON_AddItemToObject(json, "result",
                          ls_is_unread(cursor)
                              ? ls_describe_unread(clang_getCursorResultType(cursor))
                              : ls_describe_type(clang_getResultType(type)));
    cJSON *parameters = cJSON_AddArrayToObject(json, "parameters");
    for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++)
        cJSON_AddItemToArray(parameters,
                             describe_parameter(clang_Cursor_getArgument(cursor, (unsigned)i)));
    return json;
}

static cJSON *describe_variable(const entity *variable) {
    const CXType type = clang_getCanonicalType(clang_getCursorType(variable->cursor));
    cJSON *json = describe_entity(variable);
    cJSON_AddBoolToObject(json, "const", ls_is_constant(type));
    cJSON_AddBoolToObject(json, "thread_local",
                          clang_getCursorTLSKind(variable->cursor) != CXTLS_None);
    cJSON_AddItemToObject(json, "type",
                          ls_is_unread(variable->cursor)
                              ? ls_describe_unread(clang_getCursorType(variable->cursor))
                              : ls_describe_type(type));
    return json;
}

void ls_add_declarations(cJSON *root, CXIndex index, CXTranslationUnit unit, const char *wanted,
                         bool is_cxx) {
    collection all = {.wanted = wanted, .is_cxx = is_cxx, .end = &all.first};
    IndexerCallbacks callbacks = {.indexDeclaration = collect};
    CXIndexAction action = clang_IndexAction_create(index);
    clang_indexTranslationUnit(action, &all, &callbacks, sizeof callbacks,
                               CXIndexOpt_SuppressRedundantRefs, unit);
    clang_IndexAction_dispose(action);
    if (is_cxx) tell_overloads_apart(&all);

    cJSON *functions = cJSON_AddArrayToObject(root, "functions");
    cJSON *variables = cJSON_AddArrayToObject(root, "variables");
    cJSON *others = cJSON_AddArrayToObject(root, "other_names");
    for (const entity *each = all.first; each; each = each->next) {
        if (each->is_reported && is_function(each->cursor))
            cJSON_AddItemToArray(functions, describe_function(each));
        else if (each->is_reported)
            cJSON_AddItemToArray(variables, describe_variable(each));
        else if (is_function(each->cursor) && *wanted && !all.has_wanted && each->name[0] != '_')
            cJSON_AddItemToArray(others, cJSON_CreateString(each->name));
    }
    tdestroy(all.by_key, free_entity);
}
