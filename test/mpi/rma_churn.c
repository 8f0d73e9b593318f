/* Making and freeing windows for ever uses no more and more of anything. */
/* test-run: 1,2 */
/* test-not-with: -fsanitize */
#include "flavors.h"

#include <dirent.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/stat.h>

enum { WARM_UP = 10, ROUNDS = 100, KIB = 1024 };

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

static void churn(enum flavor flavor, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        struct window w = window_open(flavor, round % 5 ? 4 * KIB : 300 * KIB, sizeof(int));
        MPI_Win_set_name(w.win, "short-lived");
        MPI_Win_fence(0, w.win);
        put_int(&w, &round, next_rank(), 0);
        MPI_Win_fence(MPI_MODE_NOSUCCEED, w.win);
        EXPECT_EQ(window_int(&w, 0), round);
        window_close(&w);
    }
}

static void expect_growth_below(const char *what, long before, long after, long limit)
{
    if (after - before >= limit)
        FAIL("%s grew from %ld to %ld in %d rounds", what, before, after, ROUNDS);
}

/* Each limit is less than one leak in every round would add. */
static void nothing_grows(void)
{
    FOR_EACH_FLAVOR (flavor) {
        churn(flavor, WARM_UP);
        struct usage before = measure();
        churn(flavor, ROUNDS);
        struct usage after = measure();
        EXPECT(before.shared_bytes > 0);
        EXPECT_EQ(after.descriptors, before.descriptors);
        expect_growth_below("mappings", before.mappings, after.mappings, ROUNDS / 10);
        expect_growth_below("the heap", before.heap_bytes, after.heap_bytes, ROUNDS * 32);
        expect_growth_below("shared memory", before.shared_bytes, after.shared_bytes, ROUNDS * KIB);
    }
}

static const struct test_case cases[] = {CASE(nothing_grows)};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
