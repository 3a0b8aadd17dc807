/* C types as JSON. */
#include "worker/parse/parse.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DTYPE_NAME = 8, MAX_DIGITS = 24 };

typedef struct budget {
    int depth, parts;
} budget;

static cJSON *describe(CXType type, budget *spent);

bool ls_is_array(CXType canonical) {
    return canonical.kind == CXType_ConstantArray || canonical.kind == CXType_IncompleteArray ||
           canonical.kind == CXType_VariableArray;
}

bool ls_is_constant(CXType canonical) {
    return clang_isConstQualifiedType(canonical) ||
           (ls_is_array(canonical) && ls_is_constant(clang_getArrayElementType(canonical)));
}

static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

/* Undoes a definition that lets libclang read a type. Takes the spelling. */
static char *restore(char *spelling, const char *stand_in, const char *real) {
    const char *found = strstr(spelling, stand_in);
    if (!found) return spelling;
    char *restored = NULL;
    if (asprintf(&restored, "%.*s%s%s", (int)(found - spelling), spelling, real,
                 found + strlen(stand_in)) < 0)
        restored = NULL;
    free(spelling);
    return ls_checked(restored);
}

/* libclang 19 has a kind for __bf16, but does not give it. */
static bool stands_for_bf16(CXType type) {
    char *spelling = ls_type_spelling(type);
    const bool found = strcmp(after(after(spelling, "const "), "volatile "), "__bf16") == 0;
    free(spelling);
    return found;
}

char *ls_type_spelling(CXType type) {
    char *spelling = ls_take_string(clang_getTypeSpelling(type));
    spelling = restore(spelling, "(anonymous namespace)::", "");
    return restore(restore(spelling, "__fp16", "_Float16"), LS_BF16_STAND_IN, "__bf16");
}

static void add_spelling(cJSON *json, CXType type) {
    char *spelling = ls_type_spelling(type);
    const bool qualifies_pointee =
        type.kind == CXType_Pointer || ls_is_reference(type) || ls_is_array(type);
    cJSON_AddStringToObject(json, "spelling",
                            qualifies_pointee ? spelling
                                              : after(after(spelling, "const "), "volatile "));
    free(spelling);
}

static cJSON *start(const char *kind, CXType type) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "kind", kind);
    add_spelling(json, type);
    /* Both are negative for an incomplete type. */
    const long long size = clang_Type_getSizeOf(type), alignment = clang_Type_getAlignOf(type);
    cJSON_AddNumberToObject(json, "size", size > 0 ? (double)size : 0);
    cJSON_AddNumberToObject(json, "alignment", alignment > 0 ? (double)alignment : 1);
    return json;
}

static cJSON *unsupported(CXType type, const char *obstacle) {
    cJSON *json = start("unsupported", type);
    cJSON_AddStringToObject(json, "obstacle", obstacle);
    return json;
}

cJSON *ls_describe_unread(CXType written) {
    cJSON *json = unsupported(written, "a type that libclang cannot read");
    cJSON_SetNumberHelper(cJSON_GetObjectItem(json, "size"), 0); /* libclang makes one up. */
    return json;
}

/* The letters before the width in the name of its dtype, or NULL. */
static const char *dtype_family(CXType type) {
    switch (type.kind) {
    case CXType_Char_U:
    case CXType_UChar:
    case CXType_Char16:
    case CXType_Char32:
    case CXType_UShort:
    case CXType_UInt:
    case CXType_ULong:
    case CXType_ULongLong: return "u";
    case CXType_Char_S:
    case CXType_SChar:
    case CXType_WChar:
    case CXType_Short:
    case CXType_Int:
    case CXType_Long:
    case CXType_LongLong: return "i";
    case CXType_Half:
    case CXType_Float16:
    case CXType_Float:
    case CXType_Double: return "f";
    case CXType_BFloat16: return "bf";
    case CXType_Complex: {
        const enum CXTypeKind part = clang_getElementType(type).kind;
        return part == CXType_Float || part == CXType_Double ? "c" : NULL;
    }
    default: return stands_for_bf16(type) ? "bf" : NULL;
    }
}

/* `storage` differs from `type` for an enum. */
static cJSON *describe_number(CXType type, CXType storage) {
    const char *family = dtype_family(storage);
    if (!family && storage.kind != CXType_Bool)
        return unsupported(type, "a kind of number that lockstep has no dtype for");
    char dtype[MAX_DIGITS + MAX_DTYPE_NAME] = "bool";
    if (family)
        snprintf(dtype, sizeof dtype, "%s%lld", family, clang_Type_getSizeOf(storage) * CHAR_BIT);
    cJSON *json = start("number", type);
    cJSON_AddStringToObject(json, "dtype", dtype);
    return json;
}

static enum CXChildVisitResult add_enumerator(CXCursor cursor, CXCursor parent, CXClientData list) {
    (void)parent;
    if (cursor.kind != CXCursor_EnumConstantDecl) return CXChildVisit_Continue;
    /* As text, since cJSON's numbers are doubles. The reader cuts it to the enum's width. */
    char digits[MAX_DIGITS];
    snprintf(digits, sizeof digits, "%lld", clang_getEnumConstantDeclValue(cursor));
    char *name = ls_take_string(clang_getCursorSpelling(cursor));
    cJSON_AddStringToObject(list, name, digits);
    free(name);
    return CXChildVisit_Continue;
}

static cJSON *describe_enum(CXType type) {
    const CXCursor declaration = clang_getTypeDeclaration(type);
    cJSON *json =
        describe_number(type, clang_getCanonicalType(clang_getEnumDeclIntegerType(declaration)));
    clang_visitChildren(declaration, add_enumerator, cJSON_AddObjectToObject(json, "enumerators"));
    return json;
}

typedef struct member_list {
    cJSON *members;
    long long base; /* The bit offset of the anonymous struct being visited. */
    budget *spent;
} member_list;

static bool is_struct(CXType canonical) {
    const enum CXCursorKind kind = clang_getTypeDeclaration(canonical).kind;
    return kind == CXCursor_StructDecl || kind == CXCursor_ClassDecl;
}

static enum CXVisitorResult add_member(CXCursor field, CXClientData data) {
    const member_list *list = data;
    const CXType type = clang_getCanonicalType(clang_getCursorType(field));
    const long long offset = list->base + clang_Cursor_getOffsetOfField(field);
    const bool is_bit_field = clang_Cursor_isBitField(field);
    char *name = ls_take_string(clang_getCursorSpelling(field));
    /* Later releases of libclang make up a name that holds the place in the source. */
    const bool is_unnamed = !*name || strchr(name, '(');
    if (is_unnamed && is_struct(type)) {
        clang_Type_visitFields(type, add_member,
                               &(member_list){list->members, offset, list->spent});
    } else if (!is_unnamed || !is_bit_field) {
        cJSON *member = cJSON_CreateObject();
        cJSON_AddStringToObject(member, "name", name);
        cJSON_AddNumberToObject(member, "offset", (double)offset);
        if (is_bit_field)
            cJSON_AddNumberToObject(member, "width", clang_getFieldDeclBitWidth(field));
        cJSON_AddItemToObject(
            member, "type",
            ls_with_promise(describe(type, list->spent), clang_getCursorType(field)));
        cJSON_AddItemToArray(list->members, member);
    }
    free(name);
    return CXVisit_Continue;
}

static cJSON *describe_members(CXType type, budget *spent) {
    cJSON *json = start("struct", type);
    clang_Type_visitFields(type, add_member,
                           &(member_list){cJSON_AddArrayToObject(json, "members"), 0, spent});
    return json;
}

static cJSON *describe_alternatives(CXType type) { return describe_members(type, &(budget){0}); }

/* std::complex is laid out, and passed, as C's complex numbers are. */
static cJSON *describe_complex(CXType type, CXType part) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "kind", "number");
    add_spelling(json, type);
    cJSON_AddNumberToObject(json, "size", 2 * (double)clang_Type_getSizeOf(part));
    cJSON_AddNumberToObject(json, "alignment", (double)clang_Type_getAlignOf(part));
    cJSON_AddStringToObject(json, "dtype", part.kind == CXType_Float ? "c64" : "c128");
    return json;
}

static cJSON *describe_record(CXType type, budget *spent) {
    const CXType part = ls_complex_part(type);
    if (part.kind == CXType_Float || part.kind == CXType_Double)
        return describe_complex(type, part);
    if (!ls_is_plain_record(type))
        return unsupported(type,
                           "a class with private fields, bases, virtual functions or a destructor");
    if (ls_has_unread_member(type)) return ls_describe_unread(type);
    if (clang_Type_getSizeOf(type) < 0) return unsupported(type, "an opaque struct");
    if (is_struct(type)) return describe_members(type, spent);
    cJSON *json = unsupported(type, "a union");
    ls_add_target(json, "union", type, describe_alternatives);
    return json;
}

static cJSON *describe_sequence(const char *kind, CXType type, budget *spent) {
    cJSON *json = start(kind, type);
    cJSON_AddNumberToObject(json, "count", (double)clang_getNumElements(type));
    cJSON_AddItemToObject(json, "element", describe(clang_getElementType(type), spent));
    return json;
}

static bool is_function(CXType canonical) {
    return canonical.kind == CXType_FunctionProto || canonical.kind == CXType_FunctionNoProto;
}

/* Only an --arg can say what such a pointer points to. */
static cJSON *describe_hidden_pointer(CXType type, CXType pointee) {
    cJSON *json = unsupported(type, is_function(pointee) ? "a function pointer" : "a pointer");
    if (is_function(pointee)) {
        cJSON_AddStringToObject(json, "hides", "function");
        cJSON_AddNumberToObject(json, "count", clang_getNumArgTypes(pointee));
    } else {
        cJSON_AddBoolToObject(json, "const", ls_is_constant(pointee));
        ls_add_target(json, "pointer", pointee, ls_describe_element);
    }
    return json;
}

static cJSON *describe_canonical(CXType type, budget *spent) {
    switch (type.kind) {
    case CXType_Void: return start("void", type);
    case CXType_Enum: return describe_enum(type);
    case CXType_Record: return describe_record(type, spent);
    case CXType_ConstantArray: return describe_sequence("array", type, spent);
    case CXType_Vector:
    case CXType_ExtVector: return describe_sequence("vector", type, spent);
    case CXType_Atomic: return describe(clang_Type_getValueType(type), spent);
    case CXType_Pointer: return describe_hidden_pointer(type, clang_getPointeeType(type));
    case CXType_IncompleteArray:
    case CXType_VariableArray: return unsupported(type, "an array of unknown length");
    default: return describe_number(type, type);
    }
}

static cJSON *describe(CXType type, budget *spent) {
    type = clang_getCanonicalType(type);
    if (spent->depth == LS_PARSE_MAX_DEPTH || spent->parts >= LS_PARSE_MAX_PARTS)
        return unsupported(type, "a type with too many parts, or nested too deeply");
    spent->parts++;
    spent->depth++;
    cJSON *json = describe_canonical(type, spent);
    spent->depth--;
    return json;
}

cJSON *ls_describe_element(CXType type) { return describe(type, &(budget){0}); }

cJSON *ls_describe_pointer(CXType spelled, CXType element) {
    if (is_function(element)) return describe_hidden_pointer(spelled, element);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "kind", "pointer");
    add_spelling(json, spelled);
    cJSON_AddItemToObject(json, "element", describe(element, &(budget){0}));
    return json;
}

cJSON *ls_describe_type(CXType type) {
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Pointer || ls_is_reference(type))
        return ls_describe_pointer(type, clang_getPointeeType(type));
    return describe(type, &(budget){0});
}
