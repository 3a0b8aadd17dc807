/* lockstep-worker MODULE LIBRARY SYMBOL FORWARD BACKWARD [VARIABLE]... [&FUNCTION]...
 *                 [+STEP]... [!SETUP]
 *
 * MODULE holds the thunks of the functions FORWARD and BACKWARD (which may be empty). LIBRARY and
 * SYMBOL, unless empty, name the function that the forward thunk is to call. Each FUNCTION is one
 * that a pointer in a call may point to. Each STEP is a function of a sequence, and SETUP one to
 * call first, if there is one of that name.
 *
 * Once loaded, the worker sends the size of each variable through the control socket, as a
 * uint64_t, and then one byte. From there on, a byte from the library starts a batch and a byte
 * back ends it. The batch lies in a shared file: a board, then the requests, then room for the
 * replies. The worker knows no C types: it moves bytes. */
#ifndef LS_WORKER_HOST_PROTOCOL_H
#define LS_WORKER_HOST_PROTOCOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LS_HOST_PROGRAM "lockstep-worker"
/* With this word alone, the worker prints a line for each feature of a CPU that it can tell: its
 * name as Linux has it, after a minus sign if this CPU lacks it. */
#define LS_HOST_ASK_FEATURES "--features"

/* What a module exports for each function and variable: the prefix, then its name. */
#define LS_HOST_CALL_PREFIX "lockstep_call_"
#define LS_HOST_VARIABLE_PREFIX "lockstep_variable_"
#define LS_HOST_FUNCTION_PREFIX "lockstep_function_" /* A pointer to it. */
#define LS_HOST_SETUP_PREFIX "lockstep_setup_"       /* Likewise. */
typedef void (*ls_host_function)(void);
/* Calls `target` as if it were the function. Without arguments it calls nothing, and its result is
 * the function's address, or `target` if it does not know that. */
typedef void (*ls_host_thunk)(ls_host_function target, void *const *arguments, void *result);
typedef void *(*ls_host_locator)(size_t *size);

#define LS_HOST_ABSENT UINT64_MAX /* The size of a variable that the module lacks. */

enum { LS_HOST_SOCKET = 3, LS_HOST_MEMORY = 4 }; /* Descriptors */
enum { LS_HOST_FORWARD, LS_HOST_BACKWARD, LS_HOST_PASSES };
enum {
    LS_HOST_BOARD_SIZE = 1 << 16, /* A multiple of any page size. */
    LS_HOST_MAX_ARGUMENTS = 64,
    LS_HOST_MAX_BUFFERS = 1 << 14,
    LS_HOST_MOST_RACERS = 64,
    LS_HOST_PRINTED_TAIL = 1 << 12, /* How much of a call's output is kept. */
    LS_HOST_REFUSAL = 125,          /* The exit status of a worker that has printed why it stops. */
};

/* Requests. An `input` is an offset into the requests, and an `output` one into a job's reply. */

enum { LS_HOST_NONE = -1 };

typedef struct ls_host_buffer {
    uint64_t size, alignment, input;
    uint64_t anchor; /* The offset whose address is aligned. */
    uint64_t output; /* Written only if the call changed the buffer. */
    int64_t follows; /* A buffer of the forward pass to take the contents from; or LS_HOST_NONE. */
} ls_host_buffer;

/* Where a pointer within the data points: an area in the high bits, and an offset in the others. */
typedef uint64_t ls_host_target;
enum { LS_HOST_NOWHERE, LS_HOST_FUNCTIONS, LS_HOST_ELSEWHERE, LS_HOST_FIRST_BUFFER }; /* Areas */
enum { LS_HOST_OFFSET_BITS = 40 };

static inline ls_host_target ls_host_target_in(uint32_t area, int64_t offset) {
    const uint64_t mask = (UINT64_C(1) << LS_HOST_OFFSET_BITS) - 1;
    return (uint64_t)area << LS_HOST_OFFSET_BITS | ((uint64_t)offset & mask);
}

static inline uint32_t ls_host_target_area(ls_host_target target) {
    return (uint32_t)(target >> LS_HOST_OFFSET_BITS);
}

static inline int64_t ls_host_target_offset(ls_host_target target) {
    const int64_t sign = INT64_C(1) << (LS_HOST_OFFSET_BITS - 1);
    return (((int64_t)target & (2 * sign - 1)) ^ sign) - sign;
}

/* A pointer within the data. Its bytes hold an address during the call, and a target otherwise. */
typedef struct ls_host_link {
    int64_t buffer; /* That holds it; or LS_HOST_NONE, and then `offset` is an input. */
    uint64_t offset;
    ls_host_target target;
} ls_host_link;

typedef enum ls_host_passing {
    LS_HOST_BY_VALUE,      /* `offset` is an input. */
    LS_HOST_BY_POINTER,    /* `offset` is into `buffer`. */
    LS_HOST_NULL,          /* A null pointer. */
    LS_HOST_FORWARD_RESULT /* By value, what the forward pass returned. */
} ls_host_passing;

typedef struct ls_host_argument {
    ls_host_passing passing;
    uint32_t buffer;
    int64_t offset;
} ls_host_argument;

typedef enum ls_host_returning {
    LS_HOST_RETURNS_BYTES,
    LS_HOST_RETURNS_POINTER, /* The result is an ls_host_pointer. */
    LS_HOST_RETURNS_STRING,  /* Likewise, and the text follows it. */
    LS_HOST_RETURNS_ARRAY,   /* Likewise, and the elements fill the rest of the room. */
} ls_host_returning;

/* What a function takes, as far as it decides where the arguments go. */
typedef struct ls_host_convention {
    uint64_t narrow; /* A bit for each integer of at most 32 bits. */
    uint32_t integers, floats;
    uint32_t aggregate_words; /* The most registers, or words of stack, that the rest can take. */
    bool is_standard;
} ls_host_convention;

typedef struct ls_host_pass {
    ls_host_convention convention;
    uint32_t argument_count, buffer_count, link_count;
    uint32_t first_piece, piece_count;  /* For the library alone. */
    uint64_t arguments, buffers, links; /* Inputs: arrays of the structs above. */
    uint64_t
        changed; /* An output: for each buffer, a byte that says whether the call changed it. */
    ls_host_returning returning;
    uint64_t result, result_room; /* An output, and its size. */
} ls_host_pass;

typedef struct ls_host_setting {
    uint64_t variable, input;
} ls_host_setting;

/* As ls_object_use. */
typedef enum ls_host_object_use {
    LS_HOST_OBJECT_RETURNED,
    LS_HOST_OBJECT_BY_ADDRESS,
    LS_HOST_OBJECT_BY_VALUE
} ls_host_object_use;

/* One call of a sequence. Its plan leaves the object out. */
typedef struct ls_host_turn {
    uint64_t plan;            /* An input. */
    uint64_t reply;           /* An output. */
    uint32_t step, object_at; /* The second is a position among the arguments. */
    ls_host_object_use use;
    bool keeps_buffers; /* Until the sequence ends. */
} ls_host_turn;

/* Jobs that differ only in rounding or placement share a plan. With no pass, it reads variables. */
typedef struct ls_host_plan {
    uint32_t pass_count, setting_count;
    ls_host_pass passes[LS_HOST_PASSES];
    uint64_t settings; /* An input: variables to set first. */
    /* An output. For each variable that is present, a byte that says whether it may have changed,
     * and then room for it, which is written only if so. */
    uint64_t variables;
    uint64_t reply_size;
    /* A sequence has these in the place of passes. */
    uint32_t turn_count;
    uint64_t turns;        /* An input. */
    uint64_t current_turn; /* An output: a uint32_t, which is their count once all are done. */
    ls_host_buffer object;
} ls_host_plan;

/* These three have the values of ls_rounding, ls_placement and ls_team. */
typedef enum ls_host_rounding {
    LS_HOST_NEAREST,
    LS_HOST_UP,
    LS_HOST_DOWN,
    LS_HOST_TO_ZERO
} ls_host_rounding;

typedef enum ls_host_placement {
    LS_HOST_AT_END,
    LS_HOST_AT_START,
    LS_HOST_UNALIGNED
} ls_host_placement;

typedef enum ls_host_team {
    LS_HOST_USUAL_TEAM,
    LS_HOST_TEAM_OF_ONE,
    LS_HOST_ODD_TEAM,
    LS_HOST_DENIED_TEAM
} ls_host_team;
enum { LS_HOST_ODD_THREADS = 3 };

/* As ls_race. */
typedef struct ls_host_race {
    uint32_t threads, pauses;
    bool in_turn;
} ls_host_race;

enum { LS_HOST_CANARY_SIZE = 256 };

/* Where a buffer lies in an arena, whose start and capacity are multiples of the page size. */
static inline size_t ls_host_place(const ls_host_buffer *buffer, ls_host_placement placement,
                                   size_t capacity) {
    const size_t alignment = buffer->alignment, mask = alignment - 1, phase = buffer->anchor & mask;
    if (placement == LS_HOST_AT_END) return ((capacity - buffer->size + phase) & ~mask) - phase;
    if (placement == LS_HOST_AT_START) return (alignment - phase) & mask;
    return (LS_HOST_CANARY_SIZE / alignment | 1) * alignment - phase; /* An odd multiple. */
}

/* As ls_sweep. A column with no `input` has the plan's own argument in every row. */
enum { LS_HOST_RESULT_COLUMN = LS_HOST_MAX_ARGUMENTS, LS_HOST_ERRNO_COLUMN, LS_HOST_COLUMNS };

typedef struct ls_host_column {
    uint64_t width, input, output;
} ls_host_column;

typedef struct ls_host_sweep {
    uint64_t count;
    bool is_guarded;
    ls_host_column columns[LS_HOST_COLUMNS];
} ls_host_sweep;

typedef struct ls_host_job {
    uint64_t plan;     /* An input. */
    uint64_t reply;    /* An offset into the replies. */
    uint64_t journal;  /* An output: an ls_journal for a traced job; otherwise 0. */
    uint64_t coverage; /* Likewise an ls_coverage. */
    double timeout;
    double timing; /* Seconds for which to repeat and time the forward pass; or 0. */
    ls_host_rounding rounding;
    ls_host_placement placement;
    ls_host_team team;
    ls_host_race race;
    uint64_t sweep;  /* An input; or 0. */
    uint64_t junked; /* A bit for each narrow argument whose upper half is to hold junk. */
} ls_host_job;

/* Replies */

typedef struct ls_host_modes {
    uint8_t rounding, x87_rounding; /* Each an ls_host_rounding; alike where there is no x87. */
    uint8_t flush_to_zero, denormals_are_zero;
} ls_host_modes;

/* How a call broke the calling convention. */
typedef struct ls_host_breach {
    uint32_t clobbered;   /* A bit for each register that it had to keep. */
    int32_t stack_moved;  /* In bytes. */
    uint8_t written_word; /* The first, counting from the end of the arguments. */
    uint8_t wrote_stack, direction_flag, x87_in_use;
    uint8_t in_backward;
} ls_host_breach;

static inline bool ls_host_is_breach(const ls_host_breach *breach) {
    return breach->clobbered || breach->stack_moved || breach->wrote_stack ||
           breach->direction_flag || breach->x87_in_use;
}

/* Each job's reply starts with this. */
typedef struct ls_host_reply {
    double seconds; /* Of one call, if the job was timed. */
    int32_t errno_after;
    ls_host_modes modes_before, modes_after;
    uint8_t overflowed, changes_state, changes_buffers, ends_runner;
    uint8_t was_disturbed; /* A race has put another reply in place of the job's own. */
    ls_host_breach breach;
    uint32_t
        junked_place; /* An argument register; from LS_HOST_ARGUMENT_REGISTERS, a stack word. */
} ls_host_reply;

typedef struct ls_host_pointer {
    uint8_t is_null, has_text;
    int64_t buffer; /* That it points into, or just past; or LS_HOST_NONE. */
    uint64_t offset;
    uint64_t length, hash; /* Of the whole text, which is cut where it does not fit. */
} ls_host_pointer;

typedef enum ls_host_cause {
    LS_HOST_NO_FAILURE,
    LS_HOST_DIED, /* For the reason in `wait_status`. */
    LS_HOST_TIMED_OUT,
    LS_HOST_LEFT_BUFFER,
    LS_HOST_BAD_ADDRESS,
    LS_HOST_PROTECTION_FAULT,
    LS_HOST_STACK_OVERFLOW,
    LS_HOST_INTEGER_DIVISION,
} ls_host_cause;

typedef enum ls_host_access {
    LS_HOST_TOUCHED,
    LS_HOST_READ,
    LS_HOST_WROTE,
    LS_HOST_CALLED
} ls_host_access;

typedef struct ls_host_failure {
    ls_host_cause cause;
    ls_host_access access;
    int32_t wait_status;
    uint32_t buffer;
    int64_t offset; /* In bytes from the start of the buffer; of a bad address, the address. */
} ls_host_failure;

enum { LS_HOST_KEPT_REGISTERS = 20, LS_HOST_ARGUMENT_REGISTERS = 8, LS_HOST_REGISTER_NAME = 4 };

/* The counts are 0 where the worker cannot check the calling convention. */
typedef struct ls_host_registers {
    char kept[LS_HOST_KEPT_REGISTERS][LS_HOST_REGISTER_NAME];
    char arguments[LS_HOST_ARGUMENT_REGISTERS][LS_HOST_REGISTER_NAME]; /* For integers. */
    char stack_pointer[LS_HOST_REGISTER_NAME];
    uint32_t kept_count, argument_count;
} ls_host_registers;

/* What loading showed. */
typedef struct ls_host_loaded {
    bool flushes_subnormals, has_openmp, was_set_up;
    ls_host_registers registers;
    /* Of a LIBRARY: where SYMBOL lies in it, then its file and those that came with it, a line for
     * each that fits. */
    uint64_t offset;
    char files[LS_HOST_BOARD_SIZE / 2];
} ls_host_loaded;

typedef struct ls_host_board {
    /* Set by the library */
    uint64_t size;    /* Of the requests and replies together. */
    uint64_t jobs;    /* An input: an array of jobs. */
    uint64_t replies; /* Where they start, from the start of the requests. */
    uint32_t job_count;
    bool commit; /* The batch is one job, whose effects last. */
    /* Zeroed by the library and set by the worker. A failure is that of job `finished`, and ends
     * the batch. */
    _Atomic uint32_t finished;
    ls_host_failure failure;
    /* Set by the worker */
    bool is_connected; /* It has started, under whatever runs it. */
    uint32_t pass;
    bool keeps_threads; /* Calls leave threads running, which no forked process would have. */
    bool has_printed;
    _Atomic bool batch_is_open;
    _Atomic uint64_t serial; /* Rises at each start and end of a job, so it is odd during one. */
    _Atomic double timeout;  /* Of the job in progress. */
    ls_host_loaded loaded;
} ls_host_board;

#endif
