/*
 * The window lock (src/rma/lock_word.c) on two targets: a writer excludes readers, writers and
 * lock_all, and every waiter is woken. `rung` stands for the bell, which has its own model.
 */
#include "without.pml"

#define WRITER_LOOKS 1
#define SET_WRITTEN 2
#define SCAN 3
#define WAKE 4
#define TRY_AFTER_ANNOUNCING 5

#define WRITER 100

mtype = { exclusive, shared, all };

byte word[2];
byte all_count;
bool written;
bool waiting[3];
bool rung[3];
byte writers_in[2];
byte readers_in[2];

inline wake() {
    atomic {
        rung[0] = rung[0] || (waiting[0] && me != 0 && KEEP(WAKE));
        rung[1] = rung[1] || (waiting[1] && me != 1 && KEEP(WAKE));
        rung[2] = rung[2] || (waiting[2] && me != 2 && KEEP(WAKE))
    }
}

inline scan() {
    found = word[0] == WRITER;
    found = found || word[1] == WRITER
}

inline try_exclusive() {
    found = all_count > 0;
    atomic {
        got = !found && word[target] == 0;
        word[target] = (got -> WRITER : word[target])
    };
    if
    :: got ->
        atomic {
            got = all_count == 0 || !KEEP(WRITER_LOOKS);
            written = written || (got && KEEP(SET_WRITTEN))
        };
        if
        :: !got -> word[target] = 0; wake()
        :: else
        fi
    :: else
    fi
}

inline try_all() {
    if
    :: written -> scan()
    :: else -> found = false
    fi;
    if
    :: !found ->
        atomic { all_count++; found = written };
        if
        :: found && KEEP(SCAN) ->
            scan();
            if
            :: found -> all_count--; wake()
            :: else -> written = false
            fi
        :: else -> found = false
        fi
    :: else
    fi;
    got = !found
}

inline try_lock() {
    if
    :: kind == exclusive -> try_exclusive()
    :: kind == shared -> atomic { got = word[target] != WRITER; word[target] = word[target] + got }
    :: kind == all -> try_all()
    fi
}

inline count_in(step) {
    writers_in[target] = writers_in[target] + step * (kind == exclusive);
    readers_in[target] = readers_in[target] + step * (kind != exclusive);
    readers_in[1 - target] = readers_in[1 - target] + step * (kind == all);
    assert(writers_in[0] * (writers_in[0] - 1 + readers_in[0]) == 0);
    assert(writers_in[1] * (writers_in[1] - 1 + readers_in[1]) == 0)
}

proctype rank(byte me; mtype kind; bit target) {
    bool got, found;
    try_lock();
    if
    :: !got -> waiting[me] = true; KEEP(TRY_AFTER_ANNOUNCING) || rung[me]
    :: else
    fi;
    do
    :: got -> break
    :: else -> rung[me] = false; try_lock(); got || rung[me]
    od;
    atomic { waiting[me] = false; rung[me] = false; found = false; count_in(1) };
    atomic {
        count_in(-1);
        all_count = all_count - (kind == all);
        word[target] = word[target] - (kind == shared) - WRITER * (kind == exclusive)
    };
    wake()
}

init {
    CHOOSE_STEP;
    atomic {
        run rank(0, exclusive, 0);
        run rank(1, all, 0);
        if
        :: run rank(2, exclusive, 0)
        :: run rank(2, exclusive, 1)
        :: run rank(2, shared, 0)
        :: run rank(2, all, 0)
        fi
    }
}
