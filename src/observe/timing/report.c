/* Gathers the records at the end of a job, and looks after the trace file. */
#include "observe/timing/report.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/settings.h"
#include "node/job.h"
#include "observe/timing/timing.h"

#define MOST_TRACE_EVENTS 50000000

static FILE *trace_file;

const char *report_awaited(enum wait_kind kind)
{
    static const char *const names[WAIT_KINDS] = {
        [WAIT_MESSAGE] = "a message", [WAIT_COLLECTIVE] = "a collective",
        [WAIT_FENCE] = "a fence",     [WAIT_PSCW] = "a post or complete",
        [WAIT_LOCK] = "a lock",       [WAIT_OTHER] = "something else"};
    return names[kind];
}

const struct part *report_naming_part(const struct window_record *window, int job_rank)
{
    const struct part *best = NULL;
    int best_score = -1;
    for (int rank = 0; rank < window->size; rank++) {
        const struct part *part = part_of(window, rank);
        int score = part ? 2 * (*part->name != 0) + (part->job_rank == job_rank) : -1;
        if (score > best_score) {
            best = part;
            best_score = score;
        }
    }
    return best;
}

static bool is_regular(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
}

/* As when the file is left out of "mpiexec --trace FILE PROGRAM ARGUMENT". */
static bool is_program(const char *path)
{
    char magic[4] = "";
    struct stat status;
    int fd = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY) : -1;
    if (fd < 0)
        return false;
    bool filled = read(fd, magic, sizeof magic) == sizeof magic;
    close(fd);
    return filled && (!memcmp(magic, "\177ELF", 4) || !memcmp(magic, "#!", 2));
}

static bool cannot_write(const char *reason)
{
    return FAIL(false, "cannot write the trace to %.250s: %s", settings.trace, reason);
}

/* An older trace stays until there is a new one. */
bool timing_prepare(void)
{
    if (!settings.trace)
        return true;
    if (settings.trace_events > MOST_TRACE_EVENTS)
        return FAIL(false, "ORIEL_TRACE_EVENTS is %" PRIu64 ", but can be at most %d",
                    settings.trace_events, MOST_TRACE_EVENTS);
    if (is_program(settings.trace))
        return cannot_write("it is a program; name the trace file before the program");
    int fd = open(settings.trace, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    trace_file = fd < 0 ? NULL : fdopen(fd, "w");
    return trace_file || cannot_write(strerror(errno));
}

static bool wants_page(void)
{
    const char *extension = strrchr(settings.trace, '.');
    return extension && strcasecmp(extension, ".html") == 0;
}

static bool write_trace(const struct recording *run)
{
    bool failed = is_regular(fileno(trace_file)) && ftruncate(fileno(trace_file), 0) != 0;
    if (!failed)
        (wants_page() ? trace_write_page : trace_write_json)(trace_file, run);
    failed |= ferror(trace_file) != 0;
    failed |= fclose(trace_file) != 0;
    return !failed || cannot_write(strerror(errno));
}

/* Charges what was in progress when the rank ended. */
static void settle(struct rank_record *record, uint64_t end)
{
    rank_charge(record, max_size(end, record->outside));
    EACH_RECORD (struct frame, frame, record->frames) {
        if (frame->function && frame->since)
            frame_charge(frame, record, max_size(end, frame->since));
    }
}

static struct recording gather(uint64_t (*exit_time)(int rank))
{
    struct recording run = {
        .job = heap_find_root(HEAP_TIMING), .size = job.size, .began = UINT64_MAX};
    uint64_t first = UINT64_MAX, last = 0;
    run.ranks = must_calloc((size_t)job.size, sizeof *run.ranks);
    for (int rank = 0; rank < job.size; rank++) {
        struct rank_record *record = run.job ? record_at(run.job->ranks[rank]) : NULL;
        run.unfinished += !record || !record->finished;
        if (!record)
            continue;
        run.ranks[rank] = (struct recorded_rank){record, exit_time(rank)};
        settle(record, run.ranks[rank].end);
        run.program = run.program ? run.program : record->program;
        run.began = min_size(run.began, record->began);
        run.dropped += record->dropped;
        first = min_size(first, record->ready);
        last = max_size(last, record->finished ? record->finished : run.ranks[rank].end);
    }
    if (!run.program)
        run.job = NULL;
    run.time = last > first ? last - first : 0;
    return run;
}

static void print_messages(FILE *out, const struct recording *run)
{
    if (!run->job)
        fputs("oriel: nothing was recorded, since no rank called Oriel's MPI_Init\n", out);
    else if (settings.profile)
        profile_print(out, run);
    if (run->dropped)
        fprintf(out,
                "oriel: the trace is full: %" PRIu64 " event%s dropped; each rank keeps its share "
                "of ORIEL_TRACE_EVENTS=%" PRIu64 "\n",
                run->dropped, plural(run->dropped), settings.trace_events);
}

bool timing_report(uint64_t (*exit_time)(int rank), FILE *messages)
{
    if (!settings.profile && !settings.trace)
        return true;
    struct recording run = gather(exit_time);
    bool written = !settings.trace || write_trace(&run);
    if (messages)
        print_messages(messages, &run);
    free(run.ranks);
    return written;
}
