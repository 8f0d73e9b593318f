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

static struct open_contact *contact_new(struct contact contact)
{
    struct open_contact *open = must_calloc(1, sizeof *open + notes_bytes);
    open->contact = contact;
    open->contact.name = call_current->name;
    open->contact.site = call_current->site;
    open->call = call_current;
    open->next = unowned;
    if (contact.buffer.type)
        datatype_hold(contact.buffer.type);
    return unowned = open;
}

static void contact_free(struct open_contact *open)
{
    if (open->board)
        board_leave(open->board);
    if (open->contact.buffer.type)
        datatype_release(open->contact.buffer.type);
    free(open->silent);
    free(open);
}

static void begin(const struct open_contact *open, char *notes)
{
    for (size_t i = 0; i < observer_count; i++)
        if (observers[i]->begin)
            observers[i]->begin(&open->contact, notes ? notes + offsets[i] : NULL);
}

static void begin_in_seat(struct open_contact *open, struct board *board, int seat)
{
    open->board = board;
    begin(open, board_seat(board, seat)->notes);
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

static void end(struct open_contact *open)
{
    for (int seat = open->first; seat < open->last; seat++)
        if (!open->silent || !open->silent[seat])
            learn(&open->contact, board_seat(open->board, seat));
    for (size_t i = 0; i < observer_count; i++)
        if (observers[i]->end)
            observers[i]->end(&open->contact);
    contact_free(open);
}

static bool is_users(const struct message *message)
{
    return message->context == message->request.comm->context + CONTEXT_USER;
}

static void on_send(struct message *message)
{
    struct open_contact *open =
        contact_new((struct contact){.kind = CONTACT_SEND, .bytes = message->size});
    if (message->flags & MESSAGE_SYNCHRONOUS) {
        open->first = RECEIVER;
        open->last = RECEIVER + 1;
    }
    begin_in_seat(open, board_new(MESSAGE_SEATS), SENDER);
    message->stamp = heap_reference(open->board);
}

static void on_receive(struct message *message)
{
    struct open_contact *open = contact_new(
        (struct contact){.kind = CONTACT_RECEIVE, .buffer = message->buffer, .writes = true});
    open->unmatched = true;
    message->observed = open;
    begin(open, open->notes);
}

static void on_match(const struct message *message)
{
    struct open_contact *open = message->observed;
    open->unmatched = false;
    open->contact.bytes = message->accepted;
    if (message->stamp) {
        open->board = heap_at((uint32_t)message->stamp);
        open->last = SENDER + 1;
        memcpy(board_seat(open->board, RECEIVER)->notes, open->notes, notes_bytes);
        board_fill(board_seat(open->board, RECEIVER));
    }
    if (open->abandoned)
        contact_free(open);
}

/* The sender leaves on behalf of the receiver, who will never take its seat. */
static void on_cancelled(const struct message *message)
{
    if (message->stamp)
        board_leave(heap_at((uint32_t)message->stamp));
}

static void on_probe(uint64_t stamp)
{
    if (!stamp)
        return;
    struct seat *seat = board_seat(heap_at((uint32_t)stamp), SENDER);
    learn(&(struct contact){.kind = CONTACT_PROBE}, seat);
}

static void choose_seats(struct open_contact *open, const struct comm *comm, int root)
{
    enum collective_kind kind = open->contact.collective;
    open->last = comm->size;
    if (kind == COLLECTIVE_BCAST || kind == COLLECTIVE_SCATTER) {
        open->first = root;
        open->last = root + 1;
    } else if (kind == COLLECTIVE_GATHER || kind == COLLECTIVE_REDUCE) {
        open->last = comm->rank == root ? comm->size : 0;
    } else if (kind == COLLECTIVE_SCAN || kind == COLLECTIVE_EXSCAN) {
        open->last = comm->rank;
    }
}

/* A collective need not wait for a rank that it gets no data from. Its buffers have come first. */
static void skip_silent_seats(struct open_contact *open, const struct comm *comm)
{
    enum collective_kind kind = open->contact.collective;
    bool by_blocks =
        kind == COLLECTIVE_GATHER || kind == COLLECTIVE_ALLGATHER || kind == COLLECTIVE_ALLTOALL;
    for (const struct open_contact *buffer = open->next; buffer && buffer->call == open->call;
         buffer = buffer->next) {
        if (!buffer->contact.writes || buffer->contact.bytes)
            continue;
        if (!by_blocks) {
            open->last = open->first;
            return;
        }
        if (!open->silent)
            open->silent = must_calloc((size_t)comm->size, sizeof *open->silent);
        open->silent[buffer->source] = true;
    }
}

static void on_collective(struct comm *comm, enum collective_kind kind, int root)
{
    struct open_contact *open =
        contact_new((struct contact){.kind = CONTACT_COLLECTIVE, .collective = kind});
    choose_seats(open, comm, root);
    skip_silent_seats(open, comm);
    begin_in_seat(open, board_join(comm->context, ++comm->observed, comm->size), comm->rank);
}

static void on_window_meeting(enum contact_kind kind, struct window *window, int assertions)
{
    struct open_contact *open =
        contact_new((struct contact){.kind = kind, .window = window, .assertions = assertions});
    open->last = window->size;
    begin_in_seat(open, board_join(window->id, window->fences + 1, window->size), window->rank);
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

static void end_all(struct open_contact *open)
{
    for (struct open_contact *next; open; open = next) {
        next = open->next;
        end(open);
    }
}

static void on_buffer(const struct event *event)
{
    const struct buffer *buffer = event->detail;
    struct open_contact *open = contact_new((struct contact){.kind = CONTACT_BUFFER,
                                                             .bytes = buffer_bytes(buffer),
                                                             .buffer = *buffer,
                                                             .writes = event->kind == EVENT_WRITE});
    open->source = event->rank;
    begin(open, NULL);
    /* Nobody hears when a local call, such as MPI_Pack, leaves. */
    if (call_current->local)
        end_all(take_unowned());
}

static void abandon_all(struct open_contact *open)
{
    for (struct open_contact *next; open; open = next) {
        next = open->next;
        open->abandoned = true;
        if (!open->unmatched)
            contact_free(open);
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
    else if (event->kind == EVENT_CANCELLED)
        on_cancelled(message);
    else
        on_match(message);
}

static void on_event(const struct event *event)
{
    struct open_contact *begun;
    switch (event->kind) {
    case EVENT_SEND:
    case EVENT_RECEIVE:
    case EVENT_MATCH:
    case EVENT_CANCELLED:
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
        if ((begun = take_unowned()))
            table_put(&by_request, (uintptr_t)event->detail, begun);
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
