/* `mpiexec --lazy`: holds each operation back until a call completes it. See docs/lazy.md. */
#ifndef ORIEL_OBSERVE_LAZY_LAZY_H
#define ORIEL_OBSERVE_LAZY_LAZY_H

/* Both do nothing unless ORIEL_LAZY is set. */
void lazy_setup(void);
void lazy_finish(void);

#endif
