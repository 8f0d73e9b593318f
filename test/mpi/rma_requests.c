/* Requests from RMA calls, alone and mixed with those of messages. */
/* test-run: 1,2,3 */
#include "rma_call.h"

enum { REQUESTS = 7, TAG = 3 };

/* Each completes some of the requests, and gives how many. */
static int by_wait(MPI_Request *requests)
{
    int done = 0;
    for (int i = 0; i < REQUESTS; i++) {
        done += requests[i] != MPI_REQUEST_NULL;
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    }
    return done;
}

static int by_test(MPI_Request *requests)
{
    int done = 0;
    for (int i = 0; i < REQUESTS; i++) {
        int flag = 0;
        if (requests[i] != MPI_REQUEST_NULL)
            MPI_Test(&requests[i], &flag, MPI_STATUS_IGNORE);
        done += flag;
    }
    return done;
}

static int by_get_status(MPI_Request *requests)
{
    for (int i = 0; i < REQUESTS; i++) {
        int flag;
        MPI_Request_get_status(requests[i], &flag, MPI_STATUS_IGNORE);
        if (!flag)
            return 0;
    }
    return by_wait(requests);
}

static int by_waitall(MPI_Request *requests)
{
    MPI_Status statuses[REQUESTS];
    MPI_Waitall(REQUESTS, requests, statuses);
    EXPECT(statuses[1].MPI_SOURCE == previous_rank() && statuses[1].MPI_TAG == TAG);
    return REQUESTS - 1;
}

static int by_testall(MPI_Request *requests)
{
    int flag;
    MPI_Testall(REQUESTS, requests, &flag, MPI_STATUSES_IGNORE);
    return flag ? REQUESTS - 1 : 0;
}

static int by_waitany(MPI_Request *requests)
{
    int index;
    MPI_Waitany(REQUESTS, requests, &index, MPI_STATUS_IGNORE);
    EXPECT(index != MPI_UNDEFINED && requests[index] == MPI_REQUEST_NULL);
    return 1;
}

static int by_testany(MPI_Request *requests)
{
    int index, flag;
    MPI_Testany(REQUESTS, requests, &index, &flag, MPI_STATUS_IGNORE);
    EXPECT(!flag || (index != MPI_UNDEFINED && requests[index] == MPI_REQUEST_NULL));
    return flag;
}

static int by_waitsome(MPI_Request *requests)
{
    int indices[REQUESTS], count;
    MPI_Waitsome(REQUESTS, requests, &count, indices, MPI_STATUSES_IGNORE);
    EXPECT(count > 0);
    return count;
}

static int by_testsome(MPI_Request *requests)
{
    int indices[REQUESTS], count;
    MPI_Testsome(REQUESTS, requests, &count, indices, MPI_STATUSES_IGNORE);
    EXPECT(count >= 0);
    return count;
}

static void complete_a_mixed_array(const struct window *w, int (*complete)(MPI_Request *))
{
    int target = next_rank(), value = 5, got = 0, fetched = 0, received = 0,
        cells[4] = {1, 2, 3, 4};
    MPI_Request r[REQUESTS];
    window_store(w, cells);
    MPI_Win_lock_all(0, w->win);
    MPI_Rput(&value, 1, MPI_INT, target, window_disp(w, target, 0), 1, MPI_INT, w->win, &r[0]);
    MPI_Irecv(&received, 1, MPI_INT, previous_rank(), TAG, MPI_COMM_WORLD, &r[1]);
    MPI_Rget(&got, 1, MPI_INT, target, window_disp(w, target, 1), 1, MPI_INT, w->win, &r[2]);
    r[3] = MPI_REQUEST_NULL;
    MPI_Raccumulate(&value, 1, MPI_INT, target, window_disp(w, target, 2), 1, MPI_INT, MPI_SUM,
                    w->win, &r[4]);
    MPI_Issend(&value, 1, MPI_INT, target, TAG, MPI_COMM_WORLD, &r[5]);
    MPI_Rget_accumulate(&value, 1, MPI_INT, &fetched, 1, MPI_INT, target, window_disp(w, target, 3),
                        1, MPI_INT, MPI_PROD, w->win, &r[6]);
    int done = 0;
    while (done < REQUESTS - 1)
        done += complete(r);
    EXPECT_EQ(done, REQUESTS - 1);
    for (int i = 0; i < REQUESTS; i++)
        EXPECT(r[i] == MPI_REQUEST_NULL);
    EXPECT(got == 2 && fetched == 4 && received == 5);
    value = -1;
    MPI_Win_unlock_all(w->win);
    window_load(w, cells);
    EXPECT(memcmp(cells, (int[]){5, 2, 8, 20}, sizeof cells) == 0);
}

static void every_completion_call_takes_a_mixed_array(void)
{
    static int (*const ways[])(MPI_Request *) = {by_wait,    by_test,     by_get_status,
                                                 by_waitall, by_testall,  by_waitany,
                                                 by_testany, by_waitsome, by_testsome};
    FOR_EACH_WINDOW (w, 4 * sizeof(int), sizeof(int)) {
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            test_context("%s, way %zu", flavors[w.flavor].name, i);
            complete_a_mixed_array(&w, ways[i]);
        }
    }
}

static void start_gets(const struct window *w, int *got, MPI_Request *requests)
{
    for (int i = 0; i < REQUESTS; i++) {
        got[i] = -1;
        MPI_Rget(&got[i], 1, MPI_INT, next_rank(), window_disp(w, next_rank(), 0), 1, MPI_INT,
                 w->win, &requests[i]);
    }
}

static void arrays_of_gets_alone(void)
{
    FOR_EACH_WINDOW (w, sizeof(int), sizeof(int)) {
        int got[REQUESTS], flag = 0, index;
        MPI_Request requests[REQUESTS];
        window_store(&w, &rank);
        MPI_Win_lock_all(0, w.win);
        start_gets(&w, got, requests);
        while (!flag)
            MPI_Testall(REQUESTS, requests, &flag, MPI_STATUSES_IGNORE);
        for (int i = 0; i < REQUESTS; i++)
            EXPECT(requests[i] == MPI_REQUEST_NULL && got[i] == next_rank());

        start_gets(&w, got, requests);
        for (int done = 0; done < REQUESTS; done++) {
            for (flag = 0; done % 2 && !flag;)
                MPI_Testany(REQUESTS, requests, &index, &flag, MPI_STATUS_IGNORE);
            if (!flag)
                MPI_Waitany(REQUESTS, requests, &index, MPI_STATUS_IGNORE);
            EXPECT(index >= 0 && index < REQUESTS && requests[index] == MPI_REQUEST_NULL);
            EXPECT_EQ(got[index], next_rank());
            got[index] = -1;
        }
        MPI_Testany(REQUESTS, requests, &index, &flag, MPI_STATUS_IGNORE);
        EXPECT(flag && index == MPI_UNDEFINED);
        MPI_Win_unlock_all(w.win);
    }
}

static int by_address(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(MPI_Request));
}

/* The requests outlive their epoch, too. */
static void live_requests_are_distinct(void)
{
    enum { MANY = 1000 };
    static MPI_Request requests[MANY];
    FOR_EACH_WINDOW (w, sizeof(int), sizeof(int)) {
        int one = 1, total;
        MPI_Win_lock_all(0, w.win);
        for (int i = 0; i < MANY; i++)
            MPI_Raccumulate(&one, 1, MPI_INT, i % 10 ? next_rank() : MPI_PROC_NULL,
                            window_disp(&w, next_rank(), 0), 1, MPI_INT, MPI_SUM, w.win,
                            &requests[i]);
        MPI_Win_unlock_all(w.win);
        qsort(requests, MANY, sizeof *requests, by_address);
        for (int i = 0; i < MANY; i++)
            EXPECT(requests[i] != MPI_REQUEST_NULL && (i == 0 || requests[i] != requests[i - 1]));
        MPI_Waitall(MANY, requests, MPI_STATUSES_IGNORE);
        window_load(&w, &total);
        EXPECT_EQ(total, MANY - MANY / 10);
    }
}

static void a_flush_completes_a_freed_request(void)
{
    FOR_EACH_WINDOW (w, sizeof(int), sizeof(int)) {
        int value = rank + 1, fetched = 0;
        MPI_Request request;
        MPI_Win_lock(MPI_LOCK_SHARED, next_rank(), 0, w.win);
        for (enum call_kind kind = CALL_RPUT; kind <= CALL_RGET; kind++) {
            struct call c = call_to(&w, kind, next_rank(), 0, 1, MPI_INT);
            c.origin = &value;
            c.result = &fetched;
            c.request = &request;
            call_start(&c);
            MPI_Request_free(&request);
            EXPECT(request == MPI_REQUEST_NULL);
            MPI_Win_flush(next_rank(), w.win);
        }
        EXPECT_EQ(fetched, value);
        MPI_Win_unlock(next_rank(), w.win);
    }
}

/* The standard wants a passive epoch, but programs do this and other libraries accept it. */
static void requests_work_between_fences(void)
{
    FOR_EACH_WINDOW (w, 2 * sizeof(int), sizeof(int)) {
        int got = -1, next = next_rank();
        MPI_Request requests[2];
        window_store(&w, (int[]){rank, -1});
        MPI_Win_fence(0, w.win);
        MPI_Rget(&got, 1, MPI_INT, next, window_disp(&w, next, 0), 1, MPI_INT, w.win, &requests[0]);
        MPI_Rput(&rank, 1, MPI_INT, next, window_disp(&w, next, 1), 1, MPI_INT, w.win,
                 &requests[1]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        EXPECT_EQ(got, next);
        MPI_Win_fence(MPI_MODE_NOSUCCEED, w.win);
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
        EXPECT_EQ(window_int(&w, 1), previous_rank());
    }
}

static const struct test_case cases[] = {
    CASE(every_completion_call_takes_a_mixed_array),
    CASE(arrays_of_gets_alone),
    CASE(live_requests_are_distinct),
    CASE(a_flush_completes_a_freed_request),
    CASE(requests_work_between_fences),
};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
