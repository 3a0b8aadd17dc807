/* What C++ adds: qualified names, overloads, and classes that are no more than C's structs. */
#include "worker/parse/parse.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool ls_is_reference(CXType canonical) {
    return canonical.kind == CXType_LValueReference || canonical.kind == CXType_RValueReference;
}

static bool is_class(CXCursor cursor) {
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl;
}

/* As `extern "C"` is, to libclang 14. */
bool ls_is_transparent_scope(CXCursor cursor) {
    return cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_UnexposedDecl;
}

/* False within a template or a function, where nothing has a name of its own. */
static bool write_scope(FILE *out, CXCursor scope) {
    if (scope.kind == CXCursor_TranslationUnit) return true;
    const bool is_named_scope = scope.kind == CXCursor_Namespace || is_class(scope);
    if (!is_named_scope && !ls_is_transparent_scope(scope)) return false;
    if (!clang_Cursor_isNull(clang_getSpecializedCursorTemplate(scope)) ||
        !write_scope(out, clang_getCursorSemanticParent(scope)))
        return false;
    if (!is_named_scope || clang_Cursor_isAnonymous(scope) || clang_Cursor_isInlineNamespace(scope))
        return true;
    char *name = ls_take_string(clang_getCursorSpelling(scope));
    fprintf(out, "%s::", name);
    free(name);
    return true;
}

char *ls_qualified_name(CXCursor declaration) {
    const CXCursor scope = clang_getCursorSemanticParent(declaration);
    if (declaration.kind == CXCursor_VarDecl && is_class(scope)) return NULL;
    char *name = NULL, *own = ls_take_string(clang_getCursorSpelling(declaration));
    size_t length = 0;
    FILE *out = ls_checked(open_memstream(&name, &length));
    const bool is_operator = strpbrk(own, " \"!%&()*+,-/<=>[^|~") != NULL;
    const bool has_name = write_scope(out, scope) && *own && !is_operator;
    fputs(own, out);
    fclose(out);
    free(own);
    if (has_name) return ls_checked(name);
    free(name);
    return NULL;
}

char *ls_overload_name(const char *qualified, CXCursor function) {
    const CXType type = clang_getCanonicalType(clang_getCursorType(function));
    char *name = NULL;
    size_t length = 0;
    FILE *out = ls_checked(open_memstream(&name, &length));
    fprintf(out, "%s(", qualified);
    for (int i = 0; i < clang_getNumArgTypes(type); i++) {
        char *spelling = ls_type_spelling(clang_getArgType(type, (unsigned)i));
        fprintf(out, "%s%s", i ? ", " : "", spelling);
        free(spelling);
    }
    fputc(')', out);
    fclose(out);
    return ls_checked(name);
}

static enum CXChildVisitResult find_function(CXCursor cursor, CXCursor parent, CXClientData found) {
    (void)parent;
    if (cursor.kind != CXCursor_DeclRefExpr) return CXChildVisit_Recurse;
    *(CXCursor *)found = clang_getCursorReferenced(cursor);
    return CXChildVisit_Break;
}

CXCursor ls_pointed_function(CXCursor variable) {
    CXCursor found = clang_getNullCursor();
    if (!clang_isInvalidDeclaration(variable)) clang_visitChildren(variable, find_function, &found);
    return found;
}

CXType ls_complex_part(CXType record) {
    char *name = ls_qualified_name(clang_getTypeDeclaration(record));
    const bool is_complex = name && strcmp(name, "std::complex") == 0;
    free(name);
    return is_complex ? clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(record, 0))
                      : (CXType){.kind = CXType_Invalid};
}

static enum CXChildVisitResult find_obstacle(CXCursor cursor, CXCursor parent, CXClientData found) {
    (void)parent;
    const bool manages_itself =
        (cursor.kind == CXCursor_Destructor || clang_CXXConstructor_isCopyConstructor(cursor) ||
         clang_CXXConstructor_isMoveConstructor(cursor)) &&
        !clang_CXXMethod_isDefaulted(cursor);
    const enum CX_CXXAccessSpecifier access = clang_getCXXAccessSpecifier(cursor);
    const bool is_hidden =
        cursor.kind == CXCursor_FieldDecl && (access == CX_CXXPrivate || access == CX_CXXProtected);
    *(bool *)found = manages_itself || is_hidden || cursor.kind == CXCursor_CXXBaseSpecifier ||
                     clang_CXXMethod_isVirtual(cursor);
    return *(bool *)found ? CXChildVisit_Break : CXChildVisit_Continue;
}

bool ls_is_plain_record(CXType record) {
    bool found = false;
    /* An instance of a template shows no members of its own. */
    for (CXCursor each = clang_getTypeDeclaration(record); !found && !clang_Cursor_isNull(each);
         each = clang_getSpecializedCursorTemplate(each)) {
        const CXCursor definition = clang_getCursorDefinition(each);
        if (!clang_Cursor_isNull(definition))
            clang_visitChildren(definition, find_obstacle, &found);
    }
    return !found;
}
