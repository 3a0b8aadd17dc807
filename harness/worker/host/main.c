/* Hosts code under test. This process, the holder, loads the code and holds its committed state.
 * Jobs run in a forked child, the runner, which lives for as long as it can undo what they do. */
#include "worker/host/abi/abi.h"
#include "worker/host/abi/features.h"
#include "worker/host/fault.h"
#include "worker/host/host.h"
#include "worker/host/job.h"
#include "worker/host/modes.h"
#include "worker/host/state/state.h"
#include "worker/host/threads/race.h"
#include "worker/host/watchdog.h"
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void mask_child_signal(int how) {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(how, &child_ended, NULL);
}

/* A commit of state that copying cannot move is left for the holder to run. But the holder must
 * start no threads: where calls do, each starts them afresh and only the compared globals last. */
static void settle_escape(const ls_module *module) {
    if (ls_board->commit && !ls_board->keeps_threads) return;
    for (size_t i = 0; ls_board->commit && i < module->variable_count; i++)
        if (module->variables[i].address)
            ls_state_keep_only(module->variables[i].address, module->variables[i].size);
    ls_board->finished++;
    if (!ls_board->keeps_threads) ls_board->keeps_threads = ls_module_keeps_threads(module);
}

/* False if this runner must make way for a new one. */
static bool run_and_settle(const ls_module *module, const ls_host_job *job) {
    ls_job_begin(job);
    if (!(job->race.threads ? ls_race_run(module, job) : ls_job_run(module, job))) {
        ls_job_end();
        return false;
    }
    const ls_state_change change = ls_state_check();
    ls_host_reply *reply = (ls_host_reply *)ls_host_reply_of(job);
    reply->changes_state = change != LS_STATE_SAME;
    reply->ends_runner = change == LS_STATE_ESCAPED;
    ls_job_report_variables(module, job, ls_state_may_differ);
    ls_job_end();
    if (change == LS_STATE_ESCAPED) {
        settle_escape(module);
        return false;
    }
    if (!ls_board->commit) ls_state_undo();
    ls_board->finished++;
    return !ls_board->commit || ls_state_keep();
}

static _Noreturn void be_runner(const ls_module *module) {
    mask_child_signal(SIG_UNBLOCK);
    mallopt(M_PERTURB, 0); /* Each call does this too, and it tidies the heap. */
    ls_state_snapshot();
    for (bool can_go_on = true; can_go_on && ls_host_await_batch();) {
        while (can_go_on && ls_host_next_job())
            can_go_on = run_and_settle(module, ls_host_next_job());
        if (!ls_host_next_job() && !ls_host_end_batch()) break;
    }
    _exit(0);
}

static void run_in_runner(const ls_module *module) {
    const uint64_t serial = ls_board->serial;
    const pid_t runner = fork();
    if (runner < 0) ls_host_refuse("cannot start a process: %s", strerror(errno));
    if (runner == 0) be_runner(module);
    bool timed_out;
    const int wait_status = ls_watchdog_wait(runner, &timed_out);
    if (ls_board->serial == serial) _exit(LS_HOST_REFUSAL); /* It could not even start a job. */
    ls_state_adopt_kept();
    if (ls_board->serial % 2 == 0) return;
    ls_job_end();
    ls_host_failure *failure = &ls_board->failure;
    if (failure->cause == LS_HOST_NO_FAILURE)
        failure->cause = timed_out ? LS_HOST_TIMED_OUT : LS_HOST_DIED;
    failure->wait_status = wait_status;
}

/* The job has returned once already, in a runner, so it can be trusted here. */
static void commit_in_holder(const ls_module *module, const ls_host_job *job) {
    ls_job_begin(job);
    if (ls_job_run(module, job)) {
        ls_job_report_variables(module, job, NULL);
        ls_board->finished++;
    }
    ls_job_end();
    ls_state_note_commit();
    ls_module_prepare_fork(module);
}

static void announce(const ls_module *module) {
    for (size_t i = 0; i < module->variable_count; i++) {
        const ls_module_variable *variable = &module->variables[i];
        const uint64_t size = variable->address ? variable->size : LS_HOST_ABSENT;
        ls_host_send(&size, sizeof size);
    }
    ls_host_end_batch();
}

int main(int count, char **words) {
    static ls_regions regions;
    ls_module module;
    if (count == 2 && strcmp(words[1], LS_HOST_ASK_FEATURES) == 0) {
        ls_features_print();
        return 0;
    }
    if (count <= LS_MODULE_FIXED_WORDS)
        ls_host_refuse("lockstep-worker is started by the lockstep library\n");
    ls_host_connect();
    mask_child_signal(SIG_BLOCK);
    ls_faults_catch();
    ls_regions_begin(&regions);
    ls_module_load(&module, words + 1);
    ls_regions_find(&regions, module.symbol);
    ls_modes_init();
    ls_abi_describe(&ls_board->loaded.registers);
    ls_state_init(&regions);
    announce(&module);
    while (ls_host_await_batch()) {
        const ls_host_job *job = ls_host_next_job();
        if (!job)
            ls_host_end_batch();
        else if (ls_board->commit && !ls_board->keeps_threads)
            commit_in_holder(&module, job);
        else
            run_in_runner(&module);
    }
    _exit(0);
}
