/* Building mixtures of two builds of the same sources, and trying them on the failing input. */
#ifndef LS_EXPLAIN_BISECT_MIXER_H
#define LS_EXPLAIN_BISECT_MIXER_H

#include "generate/shrink/subset.h"
#include "result/result.h"
#include "toolchain/build.h"
#include <lockstep/check.h>

typedef enum ls_stage {
    LS_STAGE_FILES,
    LS_STAGE_FLAGS,
    LS_STAGE_FUNCTIONS,
    LS_STAGE_CONFIRMATION,
    LS_STAGE_ADVICE,
    LS_STAGE_COUNT,
} ls_stage;

const char *ls_stage_name(ls_stage stage);

/* In a project, each file has commands of its own. */
typedef struct ls_unit_builds {
    ls_toolchain *reference, *candidate; /* NULL if they are those of the sides. */
    ls_text compiler;                    /* The candidate's. */
    ls_words kept, added;                /* Its flags that the reference has too, and the rest. */
} ls_unit_builds;

/* Start from {0}. A set of "steps" has an item for each unit, and a last one for the link. */
typedef struct ls_mixer {
    const ls_path *reference_path, *candidate_path;
    const ls_toolchain *reference, *candidate;
    ls_toolchain *neutral_linker; /* Where the reference cannot link the candidate's objects. */
    ls_toolchain *stand_in;       /* Is `reference`, where that was for another machine. */
    ls_product product;
    ls_translation *units;
    size_t unit_count;
    ls_unit_builds *unit_builds; /* One for each unit; NULL without a project. */
    ls_words added;              /* Those of all units. */
    ls_check_options options;
    const ls_value *calls; /* The failing input. Borrowed. */

    ls_stage stage;
    uint64_t builds[LS_STAGE_COUNT]; /* Distinct linked files, by the stage that first ran them. */
    ls_value *objects, *linked;      /* Dicts whose keys are the files that were asked for. */
    ls_value *trials;                /* For each linked file, what it did on `calls`. */
    ls_error obstacle;               /* Why the last LS_MIXTURE_BROKEN was. */
    bool is_cut_short;
} ls_mixer;

ls_status ls_mixer_open(ls_mixer *out, const ls_path *reference, const ls_path *candidate,
                        const ls_check_options *options, ls_error *error);
void ls_mixer_clear(ls_mixer *mixer);
#define LS_AUTO_MIXER __attribute__((cleanup(ls_mixer_clear))) ls_mixer

/* units.c */

ls_status ls_mixer_read_units(ls_mixer *mixer, ls_error *error);
void ls_mixer_clear_units(ls_mixer *mixer);

typedef struct ls_fitted {
    const ls_toolchain *toolchain;
    ls_toolchain *made;
} ls_fitted;

/* Trials are stated for the first unit. For any unit, this swaps in the flags that it always has,
 * and leaves out those that only other units add. */
ls_status ls_mixer_fit(ls_fitted *out, const ls_mixer *mixer, size_t unit,
                       const ls_toolchain *toolchain, ls_error *error);
void ls_fitted_clear(ls_fitted *fitted);
#define LS_AUTO_FITTED __attribute__((cleanup(ls_fitted_clear))) ls_fitted

/* mixer.c */

/* Changes the failing input, and forgets what earlier trials showed. */
void ls_mixer_hold(ls_mixer *mixer, const ls_value *calls);
uint64_t ls_mixer_builds(const ls_mixer *mixer);

typedef struct ls_mixture {
    const char *steps;
    const ls_toolchain *chosen; /* For the steps in the set. */
    const ls_toolchain *others; /* NULL: the reference. */
    const ls_toolchain *linker; /* NULL: as the set says. */
    /* If set, this gives the objects of the units in the set. */
    ls_status (*add_objects)(ls_words *objects, size_t unit, void *user, ls_error *error);
    void *user;
} ls_mixture;

typedef enum ls_mixture_verdict {
    LS_MIXTURE_BROKEN, /* It did not build, or it proved nothing. */
    LS_MIXTURE_PASSES,
    LS_MIXTURE_FAILS,
} ls_mixture_verdict;

const ls_toolchain *ls_mixer_linker(const ls_mixer *mixer, const ls_mixture *mixture);
ls_status ls_mixer_try(ls_mixture_verdict *out, ls_mixer *mixer, const ls_mixture *mixture,
                       ls_error *error);
ls_status ls_mixer_fails(bool *out, ls_mixer *mixer, const ls_mixture *mixture, ls_error *error);
/* Runs the whole check on a mixture, rather than the failing input. */
ls_status ls_mixer_search(ls_result **out, ls_mixer *mixer, const ls_mixture *mixture,
                          ls_error *error);
/* ls_build_object(), counted. */
ls_status ls_mixer_compile(char **out, ls_mixer *mixer, const ls_toolchain *toolchain,
                           ls_product product, ls_translation unit, ls_error *error);

#endif
