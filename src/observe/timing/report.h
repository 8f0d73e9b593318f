/* The parts that read the records, once the ranks are gone. */
#ifndef ORIEL_OBSERVE_TIMING_REPORT_H
#define ORIEL_OBSERVE_TIMING_REPORT_H

#include <stdio.h>

#include "base/clock.h"
#include "observe/timing/records.h"

/* The records, with what was in progress at the end charged up to then. */
struct recording {
    const struct job_record *job; /* NULL if no rank called MPI_Init */
    const char *program;
    int size;
    int unfinished; /* ranks that did not reach MPI_Finalize */
    struct recorded_rank {
        struct rank_record *record; /* NULL if it did not call MPI_Init */
        uint64_t end;               /* of its process */
    } * ranks;
    uint64_t began; /* the first call of MPI_Init */
    uint64_t time;  /* from the first return from MPI_Init to the last call of MPI_Finalize */
    uint64_t dropped;
};

/* "a lock", and so on. */
const char *report_awaited(enum wait_kind kind);

/* The part that names the window: that of `job_rank` if it gave a name, else the first that did. */
const struct part *report_naming_part(const struct window_record *window, int job_rank);

static inline double seconds(uint64_t time)
{
    return (double)time / (double)NS_PER_S;
}

/* Of nothing, nothing is lost. */
static inline double ratio(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 1;
}

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* profile.c and profile_windows.c. The latter's hints go to `hints`. */
void profile_print(FILE *out, const struct recording *run);
void profile_print_windows(FILE *out, FILE *hints, const struct recording *run);

/* trace.c. The JSON holds no "<", so that it can stand in a page. */
void trace_write_json(FILE *out, const struct recording *run);
void trace_write_page(FILE *out, const struct recording *run);

/* trace_file.c. It closes the file, and fails as timing_prepare does. */
bool trace_file_write(const struct recording *run);

#endif
