#include "terminal.h"

#include <ctype.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const double QUIET_SECONDS = 1, REDRAW_SECONDS = 0.1, LOG_SECONDS = 10;
static const char ERASE_LINE[] = "\r\033[K";
/* A line that wrapped could not be erased. */
static const char WRAP_OFF[] = "\033[?7l", WRAP_ON[] = "\033[?7h";
enum { LONGEST_LINE = 256 };

static double next_draw;
static volatile sig_atomic_t is_progress_shown, is_listening, was_interrupted;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void terminal_clear_progress(void) {
    if (is_progress_shown && write(STDERR_FILENO, ERASE_LINE, sizeof ERASE_LINE - 1) > 0)
        is_progress_shown = false;
}

/* Dying by the signal tells a shell that the user gave up. The library's child processes end with
 * this one, however it ends. */
static void leave_on_signal(int number) {
    terminal_clear_progress();
    (void)raise(number);
}

static void carry_on(int number) { (void)number; }

static void handle(int number, void (*handler)(int), unsigned flags) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN) return;
    action = (struct sigaction){.sa_handler = handler, .sa_flags = (int)flags};
    sigaction(number, &action, NULL);
}

void terminal_start(void) {
    next_draw = now() + QUIET_SECONDS;
    handle(SIGINT, leave_on_signal, SA_RESETHAND);
    handle(SIGTERM, leave_on_signal, SA_RESETHAND);
    /* A closed pipe is then a write error, and the reports in files are still written. Ignoring
     * the signal would be inherited by the programs under test. */
    handle(SIGPIPE, carry_on, SA_RESTART);
}

bool terminal_is_capable(int descriptor) {
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}

static void make_printable(char *text, const char *allowed) {
    for (; *text; text++)
        if (iscntrl((unsigned char)*text) && !strchr(allowed, *text)) *text = '?';
}

void terminal_show_progress(void *user, const char *what, uint64_t done, uint64_t total) {
    (void)user;
    if (now() < next_draw) return;
    next_draw = now() + REDRAW_SECONDS;
    if (!terminal_is_capable(STDERR_FILENO)) return;
    char line[LONGEST_LINE];
    if (total)
        snprintf(line, sizeof line, "%3.0f%% (%" PRIu64 " of %" PRIu64 ")  %s",
                 100 * (double)done / (double)total, done, total, what);
    else
        snprintf(line, sizeof line, "%" PRIu64 " done  %s", done, what);
    make_printable(line, "");
    is_progress_shown = true;
    fprintf(stderr, "%s%s%s%s", ERASE_LINE, WRAP_OFF, line, WRAP_ON);
}

void terminal_show_reduction(void *user, uint64_t bytes, uint64_t original_bytes) {
    (void)user;
    if (now() < next_draw) return;
    is_progress_shown = terminal_is_capable(STDERR_FILENO);
    next_draw = now() + (is_progress_shown ? REDRAW_SECONDS : LOG_SECONDS);
    fprintf(stderr, "%sreducing: %" PRIu64 " of %" PRIu64 " bytes left%s",
            is_progress_shown ? ERASE_LINE : "", bytes, original_bytes,
            is_progress_shown ? "" : "\n");
}

static void note_interruption(int number) {
    (void)number;
    was_interrupted = true;
}

bool terminal_was_interrupted(void *user) {
    (void)user;
    if (!is_listening) {
        handle(SIGINT, note_interruption, SA_RESETHAND | SA_RESTART);
        handle(SIGTERM, note_interruption, SA_RESETHAND | SA_RESTART);
    }
    is_listening = true;
    return was_interrupted;
}

void terminal_complain(const char *format, ...) {
    char message[sizeof(ls_error) + LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    make_printable(message, "\n\t");
    terminal_clear_progress();
    fprintf(stderr, "lockstep: %s\n", message);
}
