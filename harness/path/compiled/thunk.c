#include "path/compiled/thunk.h"

#include "base/error.h"
#include "signature/type.h"
#include "worker/host/protocol.h"
#include <ctype.h>
#include <string.h>

#define EXPORTED "__attribute__((__visibility__(\"default\"), __used__))"
/* A bit-field of negative width stops any C compiler, which then shows the field's name. */
#define MISREAD "lockstep_misread_the_type_"
enum { AVX_SIZE = 32, AVX512_SIZE = 64 };

static const char *number_name(ls_dtype dtype) {
    switch (dtype) {
    case LS_B8: return "_Bool";
    case LS_I8: return "signed char";
    case LS_I16: return "short";
    case LS_I32: return "int";
    case LS_I64: return "long long";
    case LS_U16: return "unsigned short";
    case LS_U32: return "unsigned";
    case LS_U64: return "unsigned long long";
    case LS_F16: return "_Float16";
    case LS_BF16: return "__bf16";
    case LS_F32: return "float";
    case LS_F64: return "double";
    case LS_C64: return "float _Complex";
    case LS_C128: return "double _Complex";
    default: return "unsigned char";
    }
}

/* An --arg may yet describe what a type hides. */
static bool can_pass(const ls_type *type) {
    type = ls_type_declared(type);
    if (ls_type_is_buffer(type)) return true;
    if (type->element) return can_pass(type->element);
    for (size_t i = 0; type->kind == LS_TYPE_STRUCT && i < type->count; i++)
        if (!can_pass(type->members[i].type)) return false;
    return type->kind != LS_TYPE_UNSUPPORTED || type->hides;
}

ls_status ls_thunk_check(const char *function, const ls_signature *signature, ls_error *error) {
    if (signature->obstacle)
        return ls_fail(error, LS_E_SIGNATURE, "%s %s: check a wrapper with a fixed prototype",
                       function, signature->obstacle);
    if (signature->count > LS_HOST_MAX_ARGUMENTS)
        return ls_fail(error, LS_E_SIGNATURE, "%s has %zu parameters, and the limit is %d",
                       function, signature->count, LS_HOST_MAX_ARGUMENTS);
    for (size_t i = 0; i < signature->count; i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        if (!can_pass(parameter->type))
            return ls_fail(error, LS_E_SIGNATURE,
                           "parameter %s of %s has type %s, which lockstep cannot pass: check a "
                           "wrapper that takes numbers, buffers or structs of them",
                           parameter->name, function, parameter->type->spelling);
    }
    if (ls_type_is_buffer(signature->result) || !ls_type_unsupported(signature->result))
        return LS_OK;
    return ls_fail(error, LS_E_SIGNATURE,
                   "%s returns %s, which lockstep cannot compare: check a wrapper that converts it",
                   function, signature->result->spelling);
}

char *ls_thunk_label(const char *name) {
    ls_text label = {0};
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        if (isalnum(*c) || *c == '_' || *c == '$' || !isascii(*c))
            ls_text_add_bytes(&label, c, 1);
        else if (*c != ' ')
            ls_text_printf(&label, "_%02X", *c);
    return ls_text_take(&label);
}

/* Each type becomes a typedef in the thunk's body, named by a number. */
typedef struct writer {
    ls_text text;
    bool has_names; /* The user's declarations are in scope. */
    unsigned types;
    size_t widest_vector;
} writer;

static unsigned declare(writer *out, const ls_type *type);

/* A struct that is passed as the real one is. */
static void spell_lookalike(writer *out, ls_text *spelling, const ls_type *type) {
    bool is_packed = false;
    ls_text_add(spelling, "struct {");
    for (size_t i = 0; i < type->count; i++) {
        const ls_member *member = &type->members[i];
        ls_text_printf(spelling, " lockstep_type%u lockstep_member%zu", declare(out, member->type),
                       i);
        if (member->bit_width) ls_text_printf(spelling, " : %u", member->bit_width);
        ls_text_add(spelling, ";");
        is_packed |= member->type->alignment > type->alignment;
    }
    ls_text_printf(spelling, " } __attribute__((%s__aligned__(%zu)))",
                   is_packed ? "__packed__, " : "", type->alignment);
}

static void spell(writer *out, ls_text *before, ls_text *after, const ls_type *type) {
    switch (type->kind) {
    case LS_TYPE_VOID: ls_text_add(before, "void"); break;
    case LS_TYPE_NUMBER: ls_text_add(before, number_name(type->dtype)); break;
    case LS_TYPE_ARRAY:
        ls_text_printf(before, "lockstep_type%u", declare(out, type->element));
        ls_text_printf(after, "[%zu]", type->count);
        break;
    case LS_TYPE_VECTOR:
        /* To gcc, vectors of long and of long long do not convert. */
        ls_text_add(before,
                    out->has_names ? type->element->spelling : number_name(type->element->dtype));
        ls_text_printf(after, " __attribute__((__vector_size__(%zu)))", type->size);
        if (type->size > out->widest_vector) out->widest_vector = type->size;
        break;
    case LS_TYPE_STRUCT:
        if (out->has_names)
            ls_text_add(before, type->spelling);
        else
            spell_lookalike(out, before, type);
        break;
    default:
        if (type->hides == LS_HIDES_UNION && !out->has_names)
            ls_text_add(&out->text, "#error \"a union is passed by value only to a function that a "
                                    "C file declares\"\n");
        ls_text_add(before, type->hides == LS_HIDES_UNION ? type->spelling : "void *");
        break;
    }
}

static unsigned declare(writer *out, const ls_type *type) {
    LS_AUTO_TEXT before = {0}, after = {0};
    type = ls_type_declared(type);
    spell(out, &before, &after, type);
    const unsigned number = out->types++;
    ls_text_printf(&out->text, "    __extension__ typedef %s lockstep_type%u%s;\n",
                   ls_text_string(&before), number, ls_text_string(&after));
    if (type->kind == LS_TYPE_STRUCT)
        ls_text_printf(&out->text,
                       "    struct lockstep_size%u { int " MISREAD
                       "of_a_struct : sizeof(lockstep_type%u) == %zu ? 1 : -1; };\n",
                       number, number, type->size);
    out->text.failed |= before.failed || after.failed;
    return number;
}

/* The pointer is volatile so that the function is compiled as if the thunk were not there. */
static void add_pointer(writer *out, const char *name, const ls_type *returned, ls_linkage linkage,
                        unsigned result, const char *parameters) {
    /* Its own type keeps a calling convention, and the promotions of an old-style definition. */
    if (linkage == LS_LINK_BY_NAME)
        ls_text_printf(&out->text,
                       "#ifdef __GNUC__\n    typedef __typeof__(&%s) lockstep_pointer;\n#else\n",
                       name);
    ls_text_printf(&out->text,
                   "    typedef lockstep_type%u lockstep_prototype(%s);\n"
                   "    typedef lockstep_prototype *lockstep_pointer;\n%s",
                   result, *parameters ? parameters : "void",
                   linkage == LS_LINK_BY_NAME ? "#endif\n" : "");
    /* Under its own name, it could clash with a builtin, or with what a header declares. */
    if (linkage == LS_LINK_BY_SYMBOL)
        ls_text_printf(&out->text,
                       "#ifdef __GNUC__\n"
                       "    extern lockstep_prototype lockstep_symbol_%s __asm__(\"%s\");\n#else\n"
                       "    extern lockstep_prototype %s;\n#define lockstep_symbol_%s %s\n#endif\n",
                       name, name, name, name, name);
    ls_text_add(&out->text, "    lockstep_pointer volatile lockstep_function = (lockstep_pointer)");
    const char *overload = strchr(name, '(');
    if (linkage == LS_LINK_BY_ADDRESS)
        ls_text_add(&out->text, "lockstep_target;\n");
    else if (linkage == LS_LINK_BY_SYMBOL)
        ls_text_printf(&out->text, "lockstep_symbol_%s;\n", name);
    else if (linkage == LS_LINK_BY_NAME)
        ls_text_printf(&out->text, "&%s;\n", name);
    else if (overload && name[strlen(name) - 1] == ')')
        ls_text_printf(&out->text, "static_cast<%s (*)%s>(&::%.*s);\n", returned->spelling,
                       overload, (int)(overload - name), name);
    else
        ls_text_printf(&out->text, "&::%s;\n", name);
}

static void add_body(writer *out, const char *name, const ls_signature *signature,
                     ls_linkage linkage) {
    LS_AUTO_TEXT parameters = {0}, arguments = {0};
    for (size_t i = 0; i < signature->count; i++) {
        const unsigned type = declare(out, signature->parameters[i].type);
        ls_text_printf(&parameters, "%slockstep_type%u", i ? ", " : "", type);
        ls_text_printf(&arguments, "%s*(lockstep_type%u *)lockstep_arguments[%zu]", i ? ", " : "",
                       type, i);
    }
    const unsigned result = declare(out, signature->result);
    add_pointer(out, name, signature->result, linkage, result, ls_text_string(&parameters));
    ls_text_add(&out->text,
                "    if (!lockstep_arguments) {\n"
                "    *(void (**)(void))lockstep_result = (void (*)(void))lockstep_function;\n"
                "    } else {\n");
    const ls_type_kind kind = signature->result->kind;
    const bool is_pointer = ls_type_is_buffer(signature->result);
    if (kind != LS_TYPE_VOID)
        ls_text_printf(&out->text, "    lockstep_type%u lockstep_value =%s\n", result,
                       is_pointer ? " (void *)" : "");
    ls_text_printf(&out->text, "    ((lockstep_pointer)lockstep_target)(%s);\n",
                   ls_text_string(&arguments));
    if (kind != LS_TYPE_VOID)
        ls_text_add(
            &out->text,
            "    { typedef struct { char lockstep_all[sizeof lockstep_value]; }\n"
            "          __attribute__((__may_alias__)) lockstep_bytes;\n"
            "      *(lockstep_bytes *)lockstep_result = *(lockstep_bytes *)&lockstep_value; }\n");
    ls_text_add(&out->text, "    }\n");
    out->text.failed |= parameters.failed || arguments.failed;
}

void ls_thunk_add_function(ls_text *thunk, const char *name, const ls_signature *signature,
                           ls_linkage linkage) {
    writer body = {.has_names = linkage == LS_LINK_BY_NAME};
    add_body(&body, name, signature, linkage);
    /* Wide vectors go in registers only where the caller, too, is compiled for those registers. */
    if (body.widest_vector == AVX_SIZE || body.widest_vector == AVX512_SIZE)
        ls_text_printf(thunk, "#ifdef __x86_64__\n__attribute__((__target__(\"%s\")))\n#endif\n",
                       body.widest_vector == AVX_SIZE ? "avx" : "avx512f");
    LS_AUTO(char) *label = ls_thunk_label(name);
    ls_text_printf(thunk,
                   EXPORTED " void " LS_HOST_CALL_PREFIX "%s(void (*lockstep_target)(void),\n"
                            "    void *const *lockstep_arguments, void *lockstep_result) {\n%s}\n",
                   label ? label : "", ls_text_string(&body.text));
    thunk->failed |= body.text.failed || !label;
    ls_text_clear(&body.text);
}

void ls_thunk_add_definition(ls_text *thunk, const char *name) {
    ls_text_printf(thunk, "#ifdef __GNUC__\nextern __typeof__(%s) (%s);\n#endif\n", name, name);
}

static void export_pointer(ls_text *thunk, const char *prefix, const char *name,
                           const char *function) {
    LS_AUTO(char) *label = ls_thunk_label(name);
    thunk->failed |= !label;
    if (!label) return;
    /* In C++ a constant is not exported unless it has been declared `extern`. */
    ls_text_printf(thunk,
                   "extern __attribute__((__visibility__(\"default\")))\n"
                   "    void (*const %s%s)(void);\n" EXPORTED
                   " void (*const %s%s)(void) = (void (*)(void))&%s;\n",
                   prefix, label, prefix, label, function);
}

void ls_thunk_add_pointee(ls_text *thunk, const char *name) {
    export_pointer(thunk, LS_HOST_FUNCTION_PREFIX, name, name);
}

void ls_thunk_add_setup(ls_text *thunk, const char *name, bool is_declared) {
    if (!is_declared) ls_text_printf(thunk, "extern void %s(void);\n", name);
    export_pointer(thunk, LS_HOST_SETUP_PREFIX, name, name);
}

void ls_thunk_add_weak_pointee(ls_text *thunk, const char *name) {
    LS_AUTO(char) *weak = ls_format("lockstep_weak_%s", name);
    thunk->failed |= !weak;
    if (!weak) return;
    ls_text_printf(thunk, "extern void %s(void) __asm__(\"%s\") __attribute__((__weak__));\n", weak,
                   name);
    export_pointer(thunk, LS_HOST_FUNCTION_PREFIX, name, weak);
}

void ls_thunk_add_weak_setup(ls_text *thunk, const char *name) {
    ls_text_printf(thunk,
                   "extern void lockstep_weak(void) __asm__(\"%s\") __attribute__((__weak__));\n",
                   name);
    export_pointer(thunk, LS_HOST_SETUP_PREFIX, name, "lockstep_weak");
}

void ls_thunk_add_variable(ls_text *thunk, const char *name) {
    LS_AUTO(char) *label = ls_thunk_label(name);
    thunk->failed |= !label;
    ls_text_printf(thunk,
                   EXPORTED " void *" LS_HOST_VARIABLE_PREFIX "%s(unsigned long *lockstep_size) {\n"
                            "    *lockstep_size = sizeof %s;\n    return (void *)&%s;\n}\n",
                   label ? label : "", name, name);
}

void ls_thunk_add_assumptions(ls_text *thunk, const ls_words *assumptions) {
    for (size_t i = 0; i + 1 < assumptions->count; i += 2) {
        const char *name = assumptions->items[i], *condition = assumptions->items[i + 1];
        if (strstr(ls_text_string(thunk), condition)) continue;
        /* A macro that was defined after the type would hide it. */
        ls_text_printf(thunk,
                       "#ifndef %s\nstruct lockstep_assumption%zu { int " MISREAD
                       "%s : %s ? 1 : -1; };\n#endif\n",
                       name, thunk->length, name, condition);
    }
}
