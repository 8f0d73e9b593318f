/* A message's stamp refers to its board; a collective's is found by communicator and sequence. */
#include "observe/contact.h"

#include <stdlib.h>

#include "message/message.h"
#include "observe/board.h"
#include "observe/heap.h"
#include "observe/table.h"
#include "rma/window.h"

enum { SENDER, RECEIVER, MESSAGE_SEATS };

struct open_contact {
    struct contact contact;
    struct open_contact *next; /* among those of its thread or its request */
    const struct call *call;   /* while no request owns it */
    struct board *board;
    int first, last;          /* it learns from the seats [first, last) */
    bool *silent;             /* NULL, or for each seat: no data comes from there */
    int source;               /* of a collective's block: the rank whose data fills it */
    bool unmatched;           /* a receive whose message still refers to it */
    bool abandoned;           /* its request was freed */
    _Alignas(8) char notes[]; /* of a receive */
};

static const struct contact_observer *observers[4];
static size_t offsets[COUNT_OF(observers)];
static size_t observer_count, notes_bytes;

static struct table by_request;
static THREAD_LOCAL struct open_contact *unowned; /* newest first */

static struct open_contact *record_new(struct contact contact)
{
    struct open_contact *record = must_calloc(1, sizeof *record + notes_bytes);
    record->contact = contact;
    record->contact.name = call_current->name;
    record->contact.site = call_current->site;
    record->call = call_current;
    record->next = unowned;
    if (contact.buffer.type)
        datatype_hold(contact.buffer.type);
    return unowned = record;
}

static void record_free(struct open_contact *record)
{
    if (record->board)
        board_leave(record->board);
    if (record->contact.buffer.type)
        datatype_release(record->contact.buffer.type);
    free(record->silent);
    free(record);
}

static void begin(const struct open_contact *record, char *notes)
{
    for (size_t i = 0; i < observer_count; i++)
        if (observers[i]->begin)
            observers[i]->begin(&record->contact, notes ? notes + offsets[i] : NULL);
}

static void begin_in_seat(struct open_contact *record, struct board *board, int seat)
{
    record->board = board;
    begin(record, board_seat(board, seat)->notes);
    board_fill(board_seat(board, seat));
}

/* A seat is empty if its message was cancelled, or its call failed. */
static void learn(const struct contact *contact, struct seat *seat)
{
    if (!load_acquire(&seat->filled))
        return;
    for (size_t i = 0; i < observer_count; i++)
        if (observers[i]->learn)
            observers[i]->learn(contact, seat->job_rank, seat->notes + offsets[i]);
}

static void end(struct open_contact *record)
{
    for (int seat = record->first; seat < record->last; seat++)
        if (!record->silent || !record->silent[seat])
            learn(&record->contact, board_seat(record->board, seat));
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
    struct open_contact *record =
        record_new((struct contact){.kind = CONTACT_SEND, .bytes = message->size});
    if (message->flags & MESSAGE_SYNCHRONOUS) {
        record->first = RECEIVER;
        record->last = RECEIVER + 1;
    }
    begin_in_seat(record, board_new(MESSAGE_SEATS), SENDER);
    message->stamp = heap_reference(record->board);
}

static void on_receive(struct message *message)
{
    struct open_contact *record = record_new(
        (struct contact){.kind = CONTACT_RECEIVE, .buffer = message->buffer, .writes = true});
    record->unmatched = true;
    message->observed = record;
    begin(record, record->notes);
}

static void on_match(const struct message *message)
{
    struct open_contact *record = message->observed;
    record->unmatched = false;
    record->contact.bytes = message->accepted;
    if (message->stamp) {
        record->board = heap_at((uint32_t)message->stamp);
        record->last = SENDER + 1;
        memcpy(board_seat(record->board, RECEIVER)->notes, record->notes, notes_bytes);
        board_fill(board_seat(record->board, RECEIVER));
    }
    if (record->abandoned)
        record_free(record);
}

static void on_probe(uint64_t stamp)
{
    if (!stamp)
        return;
    struct seat *seat = board_seat(heap_at((uint32_t)stamp), SENDER);
    learn(&(struct contact){.kind = CONTACT_PROBE}, seat);
}

static void choose_seats(struct open_contact *record, const struct comm *comm, int root)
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

/* A collective need not wait for a rank that it gets no data from. Its buffers have come first. */
static void skip_silent_seats(struct open_contact *record, const struct comm *comm)
{
    enum collective_kind kind = record->contact.collective;
    bool by_blocks =
        kind == COLLECTIVE_GATHER || kind == COLLECTIVE_ALLGATHER || kind == COLLECTIVE_ALLTOALL;
    for (const struct open_contact *buffer = record->next; buffer && buffer->call == record->call;
         buffer = buffer->next) {
        if (!buffer->contact.writes || buffer->contact.bytes)
            continue;
        if (!by_blocks) {
            record->last = record->first;
            return;
        }
        if (!record->silent)
            record->silent = must_calloc((size_t)comm->size, sizeof *record->silent);
        record->silent[buffer->source] = true;
    }
}

static void on_collective(struct comm *comm, enum collective_kind kind, int root)
{
    struct open_contact *record =
        record_new((struct contact){.kind = CONTACT_COLLECTIVE, .collective = kind});
    choose_seats(record, comm, root);
    skip_silent_seats(record, comm);
    begin_in_seat(record, board_join(comm->context, ++comm->observed, comm->size), comm->rank);
}

static void on_window_meeting(enum contact_kind kind, struct window *window, int assertions)
{
    struct open_contact *record =
        record_new((struct contact){.kind = kind, .window = window, .assertions = assertions});
    record->last = window->size;
    begin_in_seat(record, board_join(window->id, window->fences + 1, window->size), window->rank);
}

/* Takes the contacts that the current call has begun. */
static struct open_contact *take_unowned(void)
{
    struct open_contact *taken = unowned, **link = &taken;
    while (*link && (*link)->call == call_current)
        link = &(*link)->next;
    unowned = *link;
    *link = NULL;
    return taken;
}

static void end_all(struct open_contact *record)
{
    for (struct open_contact *next; record; record = next) {
        next = record->next;
        end(record);
    }
}

static void on_buffer(const struct event *event)
{
    const struct buffer *buffer = event->detail;
    struct open_contact *record =
        record_new((struct contact){.kind = CONTACT_BUFFER,
                                    .bytes = buffer_bytes(buffer),
                                    .buffer = *buffer,
                                    .writes = event->kind == EVENT_WRITE});
    record->source = event->rank;
    begin(record, NULL);
    /* Nobody hears when a local call, such as MPI_Pack, leaves. */
    if (call_current->local)
        end_all(take_unowned());
}

static void abandon_all(struct open_contact *record)
{
    for (struct open_contact *next; record; record = next) {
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
    struct open_contact *records;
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
        on_buffer(event);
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
        event_observe(on_event);
        call_observe(&calls);
    }
    offsets[observer_count] = notes_bytes;
    observers[observer_count++] = observer;
    notes_bytes += round_up(observer->note_bytes, 8);
    board_setup(notes_bytes);
}
