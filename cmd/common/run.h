/* A run from the command line: its inputs through some stages to its output. */
#ifndef FX_COMMON_RUN_H
#define FX_COMMON_RUN_H

#include "common/call.h"

/* Runs the stages with the call's input and output options, says what fails, and returns the exit
 * status. */
int fx_run(struct fx_call *call, struct fx_call *const *stages, int count,
    const struct fx_observer *observer);

/* Checks the call's input options and opens its input. `generator` may be NULL. */
int fx_open_input(struct fx_call *call, const struct fx_command *generator, struct fx_error *error);

/* Says the error, passes its status down the pipe if there is one, and returns it. */
int fx_give_up(struct fx_call *call, const struct fx_error *error);

#endif
