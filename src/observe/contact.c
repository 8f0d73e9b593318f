/*
 * Notes travel in parcels in the shared heap, with one seat for each rank that takes part. A
 * message's stamp refers to its parcel; a collective's is found by communicator and sequence
 * number. A seat's `filled` is stored with release order after its notes. The last rank to leave
 * frees it.
 */
#include "observe/contact.h"

#include <stdlib.h>

#include "message/message.h"
#include "observe/heap.h"
#include "observe/table.h"
#include "rma/window.h"

enum { SENDER, RECEIVER, MESSAGE_SEATS };

struct seat {
    uint32_t filled;
    int job_rank;
    char notes[];
};

struct parcel {
    uint64_t context, sequence;
    uint32_t next;  /* in its bucket */
    uint32_t users; /* that have yet to leave */
    int seats;
    _Alignas(8) char room[];
};

struct bucket {
    uint32_t lock;
    uint32_t first;
};

enum { BUCKETS = 16384 };

struct record {
    struct contact contact;
    struct record *next;     /* among those of its thread or its request */
    const struct call *call; /* while no request owns it */
    struct parcel *parcel;
    int first, last;          /* it learns from the seats [first, last) */
    bool unmatched;           /* a receive whose message still refers to it */
    bool abandoned;           /* its request was freed */
    _Alignas(8) char notes[]; /* of a receive */
};

static const struct contact_observer *observers[4];
static size_t offsets[COUNT_OF(observers)];
static size_t observer_count, notes_bytes;

static struct bucket *buckets;
static struct table by_request;
static THREAD_LOCAL struct record *unowned; /* newest first */

static size_t parcel_bytes(int seats)
{
    return sizeof(struct parcel) + (size_t)seats * (sizeof(struct seat) + notes_bytes);
}

static struct seat *seat_of(struct parcel *parcel, int seat)
{
    return (struct seat *)(void *)((char *)parcel + parcel_bytes(seat));
}

static struct parcel *parcel_new(int seats)
{
    struct parcel *parcel = heap_at(heap_alloc(parcel_bytes(seats)));
    parcel->seats = seats;
    parcel->users = (uint32_t)seats;
    return parcel;
}

/* Returns the link that refers to the parcel with that key, or the last one. The bucket is locked.
 */
static uint32_t *lock_link(uint64_t context, uint64_t sequence, struct bucket **bucket)
{
    *bucket = &buckets[(table_hash(context) + sequence) % BUCKETS];
    heap_lock(&(*bucket)->lock);
    uint32_t *link = &(*bucket)->first;
    while (*link) {
        struct parcel *parcel = heap_at(*link);
        if (parcel->context == context && parcel->sequence == sequence)
            break;
        link = &parcel->next;
    }
    return link;
}

static struct parcel *parcel_join(uint64_t context, uint64_t sequence, int seats)
{
    struct bucket *bucket;
    uint32_t *link = lock_link(context, sequence, &bucket);
    struct parcel *parcel = *link ? heap_at(*link) : parcel_new(seats);
    parcel->context = context;
    parcel->sequence = sequence;
    *link = heap_reference(parcel);
    heap_unlock(&bucket->lock);
    return parcel;
}

static void parcel_leave(struct parcel *parcel)
{
    if (fetch_sub(&parcel->users, 1) > 1)
        return;
    if (parcel->sequence) {
        struct bucket *bucket;
        uint32_t *link = lock_link(parcel->context, parcel->sequence, &bucket);
        *link = parcel->next;
        heap_unlock(&bucket->lock);
    }
    heap_free(heap_reference(parcel), parcel_bytes(parcel->seats));
}

static struct record *record_new(struct contact contact)
{
    struct record *record = must_calloc(1, sizeof *record + notes_bytes);
    record->contact = contact;
    record->contact.name = call_current->name;
    record->contact.site = call_current->site;
    record->call = call_current;
    record->next = unowned;
    if (contact.buffer.type)
        datatype_hold(contact.buffer.type);
    return unowned = record;
}

static void record_free(struct record *record)
{
    if (record->parcel)
        parcel_leave(record->parcel);
    if (record->contact.buffer.type)
        datatype_release(record->contact.buffer.type);
    free(record);
}

static void begin(const struct record *record, char *notes)
{
    for (size_t i = 0; i < observer_count; i++)
        if (observers[i]->begin)
            observers[i]->begin(&record->contact, notes ? notes + offsets[i] : NULL);
}

static void fill(struct seat *seat)
{
    seat->job_rank = job.rank;
    store_release(&seat->filled, 1);
}

static void begin_in_seat(struct record *record, struct parcel *parcel, int seat)
{
    record->parcel = parcel;
    begin(record, seat_of(parcel, seat)->notes);
    fill(seat_of(parcel, seat));
}

/* A seat is empty if its message was cancelled, or if a collective had no data to wait for. */
static void learn(const struct contact *contact, struct seat *seat)
{
    if (!load_acquire(&seat->filled))
        return;
    for (size_t i = 0; i < observer_count; i++)
        if (observers[i]->learn)
            observers[i]->learn(contact, seat->job_rank, seat->notes + offsets[i]);
}

static void end(struct record *record)
{
    for (int seat = record->first; seat < record->last; seat++)
        learn(&record->contact, seat_of(record->parcel, seat));
    for (size_t i = 0; i < observer_count; i++)
        if (observers[i]->end)
            observers[i]->end(&record->contact);
    record_free(record);
}

static bool is_users(const struct message *message)
{
    return message->context == message->request.comm->context + CONTEXT_USER;
}

static void on_send(struct message *message)
{
    struct record *record = record_new(
        (struct contact){.kind = CONTACT_SEND, .peer = message->peer, .bytes = message->size});
    if (message->flags & MESSAGE_SYNCHRONOUS) {
        record->first = RECEIVER;
        record->last = RECEIVER + 1;
    }
    begin_in_seat(record, parcel_new(MESSAGE_SEATS), SENDER);
    message->stamp = heap_reference(record->parcel);
}

static void on_receive(struct message *message)
{
    struct record *record = record_new((struct contact){
        .kind = CONTACT_RECEIVE, .peer = -1, .buffer = message->buffer, .writes = true});
    record->unmatched = true;
    message->observed = record;
    begin(record, record->notes);
}

static void on_match(const struct message *message)
{
    struct record *record = message->observed;
    record->unmatched = false;
    record->contact.bytes = message->accepted;
    if (message->stamp) {
        record->parcel = heap_at((uint32_t)message->stamp);
        record->contact.peer = seat_of(record->parcel, SENDER)->job_rank;
        record->last = SENDER + 1;
        memcpy(seat_of(record->parcel, RECEIVER)->notes, record->notes, notes_bytes);
        fill(seat_of(record->parcel, RECEIVER));
    }
    if (record->abandoned)
        record_free(record);
}

static void on_probe(uint64_t stamp)
{
    if (!stamp)
        return;
    struct seat *seat = seat_of(heap_at((uint32_t)stamp), SENDER);
    learn(&(struct contact){.kind = CONTACT_PROBE, .peer = seat->job_rank}, seat);
}

static void choose_seats(struct record *record, const struct comm *comm, int root)
{
    enum collective_kind kind = record->contact.collective;
    record->last = comm->size;
    if (kind == COLLECTIVE_BCAST || kind == COLLECTIVE_SCATTER) {
        record->first = root;
        record->last = root + 1;
    } else if (kind == COLLECTIVE_GATHER || kind == COLLECTIVE_REDUCE) {
        record->last = comm->rank == root ? comm->size : 0;
    } else if (kind == COLLECTIVE_SCAN || kind == COLLECTIVE_EXSCAN) {
        record->last = comm->rank;
    }
}

static void on_collective(struct comm *comm, enum collective_kind kind, int root)
{
    struct record *record =
        record_new((struct contact){.kind = CONTACT_COLLECTIVE, .collective = kind});
    choose_seats(record, comm, root);
    /* Every rank's MPI_COMM_SELF has the same context. */
    begin_in_seat(record,
                  comm->size > 1 ? parcel_join(comm->context, ++comm->observed, comm->size)
                                 : parcel_new(1),
                  comm->rank);
}

static void on_window_meeting(enum contact_kind kind, struct window *window, int assertions)
{
    struct record *record =
        record_new((struct contact){.kind = kind, .window = window, .assertions = assertions});
    record->last = window->size;
    begin_in_seat(record, parcel_join(window->id, window->fences + 1, window->size), window->rank);
}

static void on_buffer(const struct buffer *buffer, bool writes)
{
    size_t bytes = buffer_bytes(buffer);
    struct contact contact = {
        .kind = CONTACT_BUFFER, .bytes = bytes, .buffer = *buffer, .writes = writes};
    if (bytes)
        begin(record_new(contact), NULL);
}

/* Takes the contacts that the current call has begun. */
static struct record *take_unowned(void)
{
    struct record *taken = unowned, **link = &taken;
    while (*link && (*link)->call == call_current)
        link = &(*link)->next;
    unowned = *link;
    *link = NULL;
    return taken;
}

static void end_all(struct record *record)
{
    for (struct record *next; record; record = next) {
        next = record->next;
        end(record);
    }
}

static void abandon_all(struct record *record)
{
    for (struct record *next; record; record = next) {
        next = record->next;
        record->abandoned = true;
        if (!record->unmatched)
            record_free(record);
    }
}

static void on_message_event(const struct event *event)
{
    struct message *message = event->detail;
    if (!is_users(message))
        return;
    if (event->kind == EVENT_SEND)
        on_send(message);
    else if (event->kind == EVENT_RECEIVE)
        on_receive(message);
    else
        on_match(message);
}

static void on_event(const struct event *event)
{
    struct record *records;
    switch (event->kind) {
    case EVENT_SEND:
    case EVENT_RECEIVE:
    case EVENT_MATCH:
        on_message_event(event);
        break;
    case EVENT_PROBE:
        on_probe(*(const uint64_t *)event->detail);
        break;
    case EVENT_COLLECTIVE:
        on_collective(event->detail, (enum collective_kind)event->collective, event->rank);
        break;
    case EVENT_BEFORE_FENCE:
        on_window_meeting(CONTACT_FENCE, event->window, event->assertions);
        break;
    case EVENT_BEFORE_FREE:
        on_window_meeting(CONTACT_WINDOW_FREE, event->window, 0);
        break;
    case EVENT_AFTER_FENCE:
    case EVENT_AFTER_FREE:
        end_all(take_unowned());
        break;
    case EVENT_READ:
    case EVENT_WRITE:
        on_buffer(event->detail, event->kind == EVENT_WRITE);
        break;
    case EVENT_REQUEST:
        if ((records = take_unowned()))
            table_put(&by_request, (uintptr_t)event->detail, records);
        break;
    case EVENT_REQUEST_END:
        end_all(table_take(&by_request, (uintptr_t)event->detail));
        break;
    case EVENT_REQUEST_FREE:
        abandon_all(table_take(&by_request, (uintptr_t)event->detail));
        break;
    default:
        break;
    }
}

static void on_leave(UNUSED const struct call *call)
{
    end_all(take_unowned());
}

void contact_observe(const struct contact_observer *observer)
{
    static const struct call_observer calls = {.leave = on_leave};
    if (observer_count == COUNT_OF(observers))
        diag_die("too many observers");
    if (!observer_count) {
        buckets = heap_root(HEAP_CONTACTS, BUCKETS * sizeof *buckets);
        event_observe(on_event);
        call_observe(&calls);
    }
    offsets[observer_count] = notes_bytes;
    observers[observer_count++] = observer;
    notes_bytes += round_up(observer->note_bytes, 8);
}
