/* Making and freeing windows for ever leaks nothing. */
/* test-run: 1,2 */
/* test-not-with: -fsanitize */
#include "flavors.h"

#include <dirent.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/stat.h>

enum { BATCHES = 200, ROUNDS = 50, KIB = 1024 };

struct usage {
    long descriptors;
    long shared_bytes; /* in files with no name, which is where the job's memory lies */
    long mappings;
    long heap_bytes;
};

static struct usage measure(void)
{
    struct usage usage = {0};
    MPI_Barrier(MPI_COMM_WORLD);
    DIR *descriptors = opendir("/proc/self/fd");
    FILE *maps = fopen("/proc/self/maps", "r");
    EXPECT(descriptors && maps);
    for (struct dirent *entry; (entry = readdir(descriptors)); usage.descriptors++) {
        struct stat file;
        if (fstatat(dirfd(descriptors), entry->d_name, &file, 0) == 0 && S_ISREG(file.st_mode) &&
            file.st_nlink == 0)
            usage.shared_bytes += file.st_blocks * 512;
    }
    for (int c; (c = getc(maps)) != EOF;)
        usage.mappings += c == '\n';
    closedir(descriptors);
    fclose(maps);
    struct mallinfo2 heap = mallinfo2();
    usage.heap_bytes = (long)(heap.uordblks + heap.hblkhd);
    MPI_Barrier(MPI_COMM_WORLD);
    return usage;
}

static void churn(enum flavor flavor)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct window w = window_open(flavor, round % 5 ? 4 * KIB : 300 * KIB, sizeof(int));
        MPI_Win_set_name(w.win, "short-lived");
        MPI_Win_fence(0, w.win);
        put_int(&w, &round, next_rank(), 0);
        MPI_Win_fence(MPI_MODE_NOSUCCEED, w.win);
        EXPECT_EQ(window_int(&w, 0), round);
        window_close(&w);
    }
}

/* Each limit is less than one leak in every round would add. */
static bool has_grown(struct usage before, struct usage after)
{
    int grown = after.descriptors > before.descriptors ||
                after.mappings - before.mappings >= ROUNDS / 10 ||
                after.heap_bytes - before.heap_bytes >= ROUNDS * 16 ||
                after.shared_bytes - before.shared_bytes >= ROUNDS * 64;
    MPI_Allreduce(MPI_IN_PLACE, &grown, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    return grown;
}

/* Pools and mailboxes fill during the first batches of rounds. A leak shows in every batch. */
static void growth_stops(void)
{
    FOR_EACH_FLAVOR (flavor) {
        struct usage before, after = measure();
        int batches = 0;
        EXPECT(after.shared_bytes > 0);
        do {
            before = after;
            churn(flavor);
            after = measure();
        } while (has_grown(before, after) && ++batches < BATCHES);
        if (batches == BATCHES)
            FAIL("%d rounds still add %ld descriptors, %ld mappings, %ld bytes of heap and %ld "
                 "shared bytes",
                 ROUNDS, after.descriptors - before.descriptors, after.mappings - before.mappings,
                 after.heap_bytes - before.heap_bytes, after.shared_bytes - before.shared_bytes);
    }
}

static const struct test_case cases[] = {CASE(growth_stops)};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
