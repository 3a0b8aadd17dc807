/* Marks the steps of a C kernel for `lockstep check --trace`. See docs/traces.md.
 *
 *     LS_PROBE_BEGIN("relu");
 *     LS_PROBE_INPUT(x, f32, n);
 *     for (size_t i = 0; i < n; i++) y[i] = x[i] > 0 ? x[i] : 0;
 *     LS_PROBE_OUTPUT(y, f32, n);
 *     LS_PROBE_END("relu");
 *
 * Unless LS_TRACE is defined, the macros generate no code and do not evaluate their arguments.
 * This header stands alone, and a program that uses it needs no library. */
#ifndef LOCKSTEP_PROBE_H
#define LOCKSTEP_PROBE_H

#include <stddef.h>

/* Steps nest. Ending one also ends those within it that were left open. */
#define LS_PROBE_BEGIN(name) LS_PROBE_(LS_PROBE_BEGINS, name, "", 0)
#define LS_PROBE_END(name) LS_PROBE_(LS_PROBE_ENDS, name, "", 0)

/* These copy `count` elements there and then: put one before the step changes its input, and the
 * other after it has written its output. `dtype` is a bare word from the list below. */
#define LS_PROBE_INPUT(data, dtype, count)                                                         \
    LS_PROBE_(LS_PROBE_READS, #dtype, data, LS_PROBE_SIZE_(count) * LS_PROBE_SIZE_OF_##dtype)
#define LS_PROBE_OUTPUT(data, dtype, count)                                                        \
    LS_PROBE_(LS_PROBE_WROTE, #dtype, data, LS_PROBE_SIZE_(count) * LS_PROBE_SIZE_OF_##dtype)

#define LS_PROBE_SIZE_OF_bool 1u
#define LS_PROBE_SIZE_OF_i8 1u
#define LS_PROBE_SIZE_OF_i16 2u
#define LS_PROBE_SIZE_OF_i32 4u
#define LS_PROBE_SIZE_OF_i64 8u
#define LS_PROBE_SIZE_OF_u8 1u
#define LS_PROBE_SIZE_OF_u16 2u
#define LS_PROBE_SIZE_OF_u32 4u
#define LS_PROBE_SIZE_OF_u64 8u
#define LS_PROBE_SIZE_OF_f8e4m3 1u
#define LS_PROBE_SIZE_OF_f8e5m2 1u
#define LS_PROBE_SIZE_OF_f16 2u
#define LS_PROBE_SIZE_OF_bf16 2u
#define LS_PROBE_SIZE_OF_f32 4u
#define LS_PROBE_SIZE_OF_f64 8u
#define LS_PROBE_SIZE_OF_c64 8u
#define LS_PROBE_SIZE_OF_c128 16u

/* The rest serves the macros above. */

enum { LS_PROBE_BEGINS, LS_PROBE_ENDS, LS_PROBE_READS, LS_PROBE_WROTE };

#ifdef __cplusplus
#define LS_PROBE_SIZE_(count) static_cast<size_t>(count)
#define LS_PROBE_LINKAGE_ extern "C"
#else
#define LS_PROBE_SIZE_(count) ((size_t)(count))
#define LS_PROBE_LINKAGE_ extern
#endif

#ifdef LS_TRACE
/* The process that hosts the code under test defines this. Elsewhere it is null. */
LS_PROBE_LINKAGE_ void lockstep_probe(int event, const char *text, const void *data, size_t size)
    __attribute__((__weak__, __visibility__("default")));
#define LS_PROBE_(event, text, data, size)                                                         \
    (lockstep_probe ? lockstep_probe(event, text, data, size) : (void)0)
#else
/* Arguments in a branch that is never taken count as used, even static variables to clang. */
#define LS_PROBE_(event, text, data, size)                                                         \
    (/* DISABLES CODE */ (0) ? ((void)(text), (void)(data), (void)(size)) : (void)0)
#endif

#endif
