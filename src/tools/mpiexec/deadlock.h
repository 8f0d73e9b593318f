/* Finds deadlocks, and shows what the ranks are doing, from the job table. */
#ifndef ORIEL_MPIEXEC_DEADLOCK_H
#define ORIEL_MPIEXEC_DEADLOCK_H

#include <stdio.h>

#include "base/compiler.h"

/* Takes one more look at the ranks. True once enough looks in a row have seen none able to go on.
 */
bool deadlock_found(void);

/* Prints a line for each rank, or for each run of ranks that do the same. */
void deadlock_print_ranks(FILE *out);

#endif
