/* The typedefs and tags that a declaration names. libclang takes a typedef that it cannot read for
 * `int` and goes on, so these are checked one by one: here, and again by the real compiler. */
#include "worker/parse/parse.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_tag(CXCursor cursor) {
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
           cursor.kind == CXCursor_EnumDecl;
}

static enum CXChildVisitResult find_unread(CXCursor cursor, CXCursor parent, CXClientData found) {
    if (cursor.kind == CXCursor_TypeRef) {
        const CXCursor named = clang_getCursorReferenced(cursor);
        *(bool *)found = named.kind == CXCursor_TypedefDecl && ls_is_unread(named);
    } else if (cursor.kind == CXCursor_DeclRefExpr && parent.kind == CXCursor_ParenExpr) {
        *(bool *)found = clang_isInvalidDeclaration(clang_getCursorReferenced(cursor));
    }
    if (*(bool *)found) return CXChildVisit_Break;
    /* The operand of typeof is in parentheses. */
    return cursor.kind == CXCursor_ParenExpr ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

bool ls_is_unread(CXCursor declaration) {
    bool found = clang_isInvalidDeclaration(declaration);
    if (!found) clang_visitChildren(declaration, find_unread, &found);
    return found;
}

static enum CXChildVisitResult find_unread_member(CXCursor cursor, CXCursor parent,
                                                  CXClientData found) {
    (void)parent;
    *(bool *)found = cursor.kind == CXCursor_FieldDecl && ls_is_unread(cursor);
    if (*(bool *)found) return CXChildVisit_Break;
    return is_tag(cursor) ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

bool ls_has_unread_member(CXType record) {
    bool found = false;
    clang_visitChildren(clang_getTypeDeclaration(record), find_unread_member, &found);
    return found;
}

/* What tells the kinds of real numbers apart, after a cast to the type; or NULL. */
static const char *test_of_kind(CXType canonical) {
    const enum CXTypeKind kind = canonical.kind;
    if (kind == CXType_Float || kind == CXType_Double) return "0.5 * 2 == 1";
    if (kind >= CXType_Char_U && kind <= CXType_ULongLong) return "-1 > 0";
    return kind >= CXType_Char_S && kind <= CXType_LongLong ? "-1.5 == -1" : NULL;
}

static void add_condition(cJSON *conditions, const char *name, CXCursor declaration) {
    const CXType type = clang_getCanonicalType(clang_getCursorType(declaration));
    const char *keyword = declaration.kind == CXCursor_StructDecl  ? "struct "
                          : declaration.kind == CXCursor_UnionDecl ? "union "
                          : declaration.kind == CXCursor_EnumDecl  ? "enum "
                                                                   : "";
    const char *test = test_of_kind(type);
    char *condition = NULL;
    size_t length = 0;
    FILE *out = ls_checked(open_memstream(&condition, &length));
    fprintf(out, "(sizeof(%s%s) == %lld", keyword, name, clang_Type_getSizeOf(type));
    if (test) fprintf(out, " && (%s)%s", name, test);
    fputc(')', out);
    fclose(out);
    cJSON_AddStringToObject(conditions, name, ls_checked(condition));
    free(condition);
}

typedef struct survey {
    cJSON *conditions;
    CXCursorSet seen;
} survey;

/* Of the others, a wrong idea does no harm: they are refused. */
static bool has_known_size(CXCursor declaration) {
    const CXType type = clang_getCanonicalType(clang_getCursorType(declaration));
    if (type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto) return false;
    return clang_Type_getSizeOf(type) > 0 && !ls_is_unread(declaration) &&
           !(type.kind == CXType_Record && ls_has_unread_member(type));
}

static enum CXChildVisitResult add_named(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    const survey *all = data;
    if (clang_isExpression(cursor.kind)) return CXChildVisit_Continue;
    if (cursor.kind != CXCursor_TypeRef) return CXChildVisit_Recurse;
    const CXCursor named = clang_getCursorDefinition(clang_getCursorReferenced(cursor));
    if (clang_Cursor_isNull(named) || !clang_CXCursorSet_insert(all->seen, named))
        return CXChildVisit_Continue;
    char *name = ls_take_string(clang_getCursorSpelling(named));
    /* Types without a place are libclang's own, as those behind va_list are. */
    const bool is_written =
        !clang_equalLocations(clang_getCursorLocation(named), clang_getNullLocation());
    if (*name && is_written && has_known_size(named)) add_condition(all->conditions, name, named);
    free(name);
    clang_visitChildren(named, add_named, data);
    return CXChildVisit_Continue;
}

void ls_add_assumptions(cJSON *json, CXCursor declaration) {
    survey all = {cJSON_AddObjectToObject(json, "assumptions"), clang_createCXCursorSet()};
    clang_visitChildren(declaration, add_named, &all);
    clang_disposeCXCursorSet(all.seen);
}
