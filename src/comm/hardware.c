/* Reads sysfs, so that ranks need not load a topology. A part's number is its first CPU's. */
#include "comm/hardware.h"

#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "collective/collective.h"
#include "comm/construct.h"

#define SCHEME "hwloc://"

/* Largest first. `cpus` is the file, under a CPU's directory, that lists the CPUs of its part. */
static const struct level {
    const char *kind;
    const char *cpus;
} levels[] = {
    {SCHEME "Machine", "../possible"},
    {SCHEME "Package", "topology/core_siblings_list"},
    {SCHEME "NUMANode", "node[0-9]*/cpulist"},
    {SCHEME "L3Cache", "cache/index3/shared_cpu_list"},
    {SCHEME "L2Cache", "cache/index2/shared_cpu_list"},
    {SCHEME "L1Cache", "cache/index0/shared_cpu_list"},
    {SCHEME "Core", "topology/thread_siblings_list"},
    {SCHEME "PU", NULL},
};

static int part_of_cpu(const struct level *level, int cpu)
{
    if (!level->cpus)
        return cpu;
    char text[128];
    snprintf(text, sizeof text, "/sys/devices/system/cpu/cpu%d/%s", cpu, level->cpus);
    glob_t found;
    FILE *file = glob(text, 0, NULL, &found) == 0 ? fopen(found.gl_pathv[0], "re") : NULL;
    globfree(&found);
    if (!file)
        return MPI_UNDEFINED;
    bool has_line = fgets(text, sizeof text, file);
    fclose(file);
    return has_line ? (int)strtol(text, NULL, 10) : MPI_UNDEFINED;
}

static int own_part(const struct level *level)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return MPI_UNDEFINED;

    int part = MPI_UNDEFINED;
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        int next = part_of_cpu(level, (int)cpu);
        if (next == MPI_UNDEFINED || (part != MPI_UNDEFINED && next != part))
            return MPI_UNDEFINED;
        part = next;
    }
    return part;
}

struct info *hardware_describe(void)
{
    struct info *info = info_new();
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        info_set_flag(info, levels[i].kind, own_part(&levels[i]) != MPI_UNDEFINED);
    return info;
}

int hardware_part(const char *kind)
{
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (strcasecmp(kind, levels[i].kind) == 0 ||
            strcasecmp(kind, levels[i].kind + strlen(SCHEME)) == 0)
            return own_part(&levels[i]);
    return MPI_UNDEFINED;
}

struct place {
    int parts[COUNT_OF(levels)];
};

/* The first level at which two processes differ, or else the number of levels. */
static size_t dividing_level(const struct place *places, int count)
{
    for (size_t level = 0; level < COUNT_OF(levels); level++)
        for (int i = 1; i < count; i++)
            if (places[i].parts[level] != places[0].parts[level])
                return level;
    return COUNT_OF(levels);
}

int hardware_split(struct comm *parent, struct comm **result, const char **kind)
{
    struct comm *whole = comm_whole(parent);
    struct place mine;
    for (size_t level = 0; level < COUNT_OF(levels); level++)
        mine.parts[level] = own_part(&levels[level]);

    struct place *places = must_calloc((size_t)whole->size, sizeof *places);
    int code = collective_allgather_bytes(whole, &mine, places, sizeof mine);
    size_t level = dividing_level(places, whole->size);
    free(places);
    TRY(code);

    bool divides = level < COUNT_OF(levels);
    *kind = divides ? levels[level].kind : NULL;
    return comm_split(parent, divides ? mine.parts[level] : MPI_UNDEFINED, 0, result);
}
