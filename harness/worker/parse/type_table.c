/* The table of types that an --arg may ask for: typedefs, and what lies behind a pointer or within
 * a union. Types refer to the latter by key, which keeps linked structs finite. */
#include "worker/parse/parse.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct target {
    char *key;
    CXType type;
    cJSON *(*describe)(CXType type);
    struct target *next;
} target;

static void *targets_by_key; /* For tsearch(). */
static target *undescribed;

static int compare_keys(const void *left, const void *right) {
    return strcmp(((const target *)left)->key, ((const target *)right)->key);
}

void ls_add_target(cJSON *json, const char *hides, CXType type, cJSON *(*describe)(CXType)) {
    target *added = ls_allocate(sizeof *added);
    *added = (target){.type = type, .describe = describe, .next = undescribed};
    char *spelling = ls_take_string(clang_getTypeSpelling(type));
    /* The unnamed structs of one macro are spelled alike. */
    if (asprintf(&added->key, "%s:%lld:%s", hides, clang_Type_getSizeOf(type), spelling) < 0)
        ls_checked(NULL);
    free(spelling);
    cJSON_AddStringToObject(json, "hides", hides);
    cJSON_AddStringToObject(json, "target", added->key);
    if (*(target **)ls_checked(tsearch(added, &targets_by_key, compare_keys)) == added) {
        undescribed = added;
        return;
    }
    free(added->key);
    free(added);
}

static CXType without_sugar(CXType type) {
    while (type.kind == CXType_Typedef || type.kind == CXType_Elaborated)
        type = type.kind == CXType_Elaborated
                   ? clang_Type_getNamedType(type)
                   : clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
    return type;
}

cJSON *ls_with_promise(cJSON *json, CXType written) {
    long long promise = 0;
    for (CXType level = written; level.kind != CXType_Invalid;) {
        const CXType bare = without_sugar(level);
        const long long alignment = clang_Type_getAlignOf(level);
        if (bare.kind != CXType_Pointer && alignment > promise &&
            alignment > clang_Type_getAlignOf(clang_getCanonicalType(level)))
            promise = alignment;
        level = bare.kind == CXType_Pointer ? clang_getPointeeType(bare)
                                            : clang_getArrayElementType(bare);
    }
    if (promise) cJSON_AddNumberToObject(json, "promise", (double)promise);
    return json;
}

static bool is_offered(CXCursor cursor, const char *name) {
    if (!*name || strchr(name, '(')) return false;
    if (!clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))) return true;
    return cursor.kind == CXCursor_TypedefDecl && (name[0] != '_' || strstr(name, "__m") == name);
}

/* In C++, the name of a struct needs no keyword. */
static bool has_own_name(CXCursor tag) {
    char *name = ls_take_string(clang_getCursorSpelling(tag));
    const bool is_named = *name;
    free(name);
    return is_named;
}

static enum CXChildVisitResult add_named(CXCursor cursor, CXCursor parent, CXClientData table) {
    (void)parent;
    if (ls_is_transparent_scope(cursor) ||
        (cursor.kind == CXCursor_Namespace &&
         !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))))
        return CXChildVisit_Recurse;
    const bool is_tag = cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
                        cursor.kind == CXCursor_EnumDecl;
    if (cursor.kind != CXCursor_TypedefDecl && cursor.kind != CXCursor_TypeAliasDecl &&
        !(is_tag && clang_isCursorDefinition(cursor)))
        return CXChildVisit_Continue;
    const CXType type = clang_getCursorType(cursor);
    char *name = ls_take_string(clang_getTypeSpelling(type));
    if (is_offered(cursor, name) && (is_tag || !ls_is_unread(cursor)) &&
        (!is_tag || strchr(name, ' ') || has_own_name(cursor)))
        cJSON_AddItemToObject(table, name, ls_with_promise(ls_describe_element(type), type));
    free(name);
    return CXChildVisit_Continue;
}

void ls_add_type_table(cJSON *root, CXTranslationUnit unit) {
    cJSON *table = cJSON_CreateObject();
    clang_visitChildren(clang_getTranslationUnitCursor(unit), add_named, table);
    while (undescribed) {
        const target *next = undescribed;
        undescribed = next->next;
        cJSON_AddItemToObject(table, next->key, next->describe(next->type));
    }
    /* As text, so that the reader takes it apart only if an --arg needs it. */
    char *text = ls_checked(cJSON_PrintUnformatted(table));
    cJSON_AddStringToObject(root, "types", text);
    free(text);
    cJSON_Delete(table);
}
