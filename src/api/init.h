/* How far the library's life has come. */
#ifndef ORIEL_API_INIT_H
#define ORIEL_API_INIT_H

#include "object/info.h"

enum stage { STAGE_NEW, STAGE_RUNNING, STAGE_FINALIZED };

/* Any thread may ask at any time. */
enum stage init_stage(void);

/* Sets the keys of MPI_INFO_ENV that are the same at any time. `argv` may be NULL. */
void init_describe(struct info *info, int argc, char *const argv[]);

#endif
