/* Starts and ends the observers that the settings ask for. With none, nothing here runs again. */
#ifndef ORIEL_OBSERVE_OBSERVE_H
#define ORIEL_OBSERVE_OBSERVE_H

#include <stdint.h>

/* The last step of MPI_Init, which was called at `began`. It waits for no other rank. */
void observe_setup(uint64_t began);

/* In MPI_Finalize, after the program's last callback and before this rank waits for the others. */
void observe_finish(void);

#endif
