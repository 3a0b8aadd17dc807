/* Decides, without lockstep, what a mutant does to a candidate's behaviour.
 *
 * mutation_oracle.py writes a file that includes this one and defines the candidate, its mutants
 * and call(), and builds it with AddressSanitizer. The argument is a mutant's number. Each run
 * prints "same" or "rounding"; a mutant that does anything else, crashes and hangs included, ends
 * it before that. */
#include <fenv.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

enum { TRIALS = 20000, MOST_OUTPUTS = 8, SECONDS_FOR_A_TRIAL = 1 };
static const double rounding_share = 1e-5;

typedef struct output {
    void *data;
    size_t size;
    bool is_float;
} output;

typedef struct outcome {
    output outputs[MOST_OUTPUTS];
    size_t count;
    double input_total; /* Of the magnitudes of all float inputs. */
    bool is_signed;     /* Whether floats of both signs went in, so that sums may cancel. */
} outcome;

static double uniform(double low, double high) { return low + (high - low) * drand48(); }

static size_t any_size(size_t low, size_t high) {
    const size_t span = drand48() < 0.75 && high - low > 20 ? 20 : high - low;
    return low + (size_t)lrand48() % (span + 1);
}

static void *any_bytes(size_t size) {
    unsigned char *bytes = malloc(size);
    for (size_t i = 0; i < size; i++) bytes[i] = (unsigned char)lrand48();
    return bytes;
}

static float *any_floats(outcome *seen, size_t count, double low, double high) {
    static const double scales[] = {1, 10, 1000};
    const double scale = scales[lrand48() % 3];
    const bool whole = lrand48() % 8 == 0;
    float *numbers = malloc(count * sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        const double number = uniform(fmax(low, seen->is_signed ? -scale : 0), fmin(high, scale));
        numbers[i] = (float)(whole ? trunc(number) : number);
        seen->input_total += fabsf(numbers[i]);
    }
    return numbers;
}

/* Takes the memory, whose contents are compared after the call. */
static void *watch(outcome *seen, void *data, size_t size, bool is_float) {
    seen->outputs[seen->count++] = (output){data, size, is_float};
    return data;
}

void call(outcome *seen, int mutant);

static outcome run(int mutant, long trial) {
    outcome seen = {.is_signed = trial % 2};
    srand48(trial);
    call(&seen, mutant);
    unsigned *control = watch(&seen, malloc(sizeof *control), sizeof *control, false);
    *control = (unsigned)fegetround();
    return seen;
}

static bool is_rounding(const output *original, const output *mutated, double cancelled) {
    const float *left = original->data, *right = mutated->data;
    for (size_t i = 0; original->is_float && i < original->size / sizeof *left; i++) {
        const double allowed = rounding_share * (fabsf(left[i]) + cancelled) + 0x1p-126;
        const bool alike = left[i] == right[i] || (isnan(left[i]) && isnan(right[i]));
        if (!alike && !(isfinite(left[i]) && fabsf(left[i] - right[i]) <= allowed)) return false;
    }
    return original->is_float;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    const int mutant = (int)strtol(argv[1], NULL, 10);
    bool is_same = true;
    for (long trial = 0; trial < TRIALS; trial++) {
        /* Processor time, so that a busy machine is not taken for a hang. */
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = SECONDS_FOR_A_TRIAL},
                  NULL);
        const outcome original = run(0, trial), mutated = run(mutant, trial);
        for (size_t i = 0; i < original.count; i++) {
            const output *left = &original.outputs[i], *right = &mutated.outputs[i];
            if (memcmp(left->data, right->data, left->size) != 0) {
                if (!is_rounding(left, right, original.is_signed ? original.input_total : 0))
                    return 1;
                is_same = false;
            }
            free(left->data);
            free(right->data);
        }
    }
    puts(is_same ? "same" : "rounding");
    return 0;
}
