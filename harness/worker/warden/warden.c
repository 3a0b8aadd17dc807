/* Runs one program and sees to it that neither it nor what it starts outlives lockstep. */
#include "worker/warden/protocol.h"

#include "base/family.h"
#include "base/remove.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void tell(int word) { send(LS_WARDEN_LIFELINE, &word, sizeof word, MSG_NOSIGNAL); }

/* Returns an errno value. */
static int start(pid_t *out, const char *folder, char **words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (putenv(*words) != 0) return errno;
    if (!*words || !words[1]) return EINVAL;
    if (*folder && chdir(folder) != 0) return errno;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    return posix_spawnp(out, words[1], NULL, &attributes, words + 1, environ);
}

/* Leaves the program unreaped, so that no other group can take its number before the kill. */
static void wait_for_end_or_stop(pid_t program, int signals) {
    struct pollfd watched[] = {{LS_WARDEN_LIFELINE, POLLIN, 0}, {signals, POLLIN, 0}};
    for (bool stopping = false; !stopping;) {
        for (;;) {
            siginfo_t ended = {0};
            if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0) return;
            if (ended.si_pid == program) return;
            if (ended.si_pid == 0) break;
            waitpid(ended.si_pid, NULL, 0);
        }
        if (poll(watched, 2, -1) < 0) continue;
        struct signalfd_siginfo received;
        stopping = watched[0].revents || read(signals, &received, sizeof received) < 0 ||
                   received.ssi_signo != SIGCHLD;
    }
}

static void end_child(pid_t child, void *count) {
    if (kill(child, SIGKILL) == 0) ++*(size_t *)count;
}

/* What left the program's group becomes our child once its parent has ended. */
static void end_strays(void) {
    for (size_t ended = 1; ended && waitpid(-1, NULL, WNOHANG) >= 0;) {
        ended = 0;
        ls_family_visit_children(getpid(), end_child, &ended);
        for (size_t i = 0; i < ended; i++) wait(NULL);
    }
}

/* False if the library died first. */
static bool await_dismissal(void) {
    char order = 0;
    while (order != LS_WARDEN_LEAVE)
        if (TEMP_FAILURE_RETRY(recv(LS_WARDEN_LIFELINE, &order, 1, 0)) != 1) return false;
    return true;
}

int main(int count, char **words) {
    if (count < 6 || fcntl(LS_WARDEN_LIFELINE, F_SETFD, FD_CLOEXEC) != 0) {
        fputs("lockstep-warden is started by the lockstep library\n", stderr);
        return 2;
    }
    /* Crashes are expected, and their core files are litter. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const rlim_t file_limit = strtoull(words[3], NULL, 0);
    if (file_limit) setrlimit(RLIMIT_FSIZE, &(struct rlimit){file_limit, file_limit});
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    const int signals = signalfd(-1, &awaited, SFD_CLOEXEC);
    pid_t program = 0;
    const int problem = signals < 0 ? errno : start(&program, words[1], words + 4);
    /* The library must see the program's pipes close when the program closes them. */
    for (int descriptor = 0; descriptor < LS_WARDEN_LIFELINE; descriptor++)
        if (descriptor != signals) close(descriptor);
    tell(problem);
    if (problem || !program) return 1;

    wait_for_end_or_stop(program, signals);
    kill(-program, SIGKILL);
    kill(program, SIGKILL);
    int wait_status = SIGKILL;
    waitpid(program, &wait_status, 0);
    while (waitpid(-program, NULL, 0) > 0) continue;
    end_strays();
    tell(wait_status);
    if (!await_dismissal() && *words[2]) ls_remove_tree(words[2]);
    return 0;
}
