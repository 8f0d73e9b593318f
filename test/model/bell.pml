/*
 * No wake-up is lost (src/base/bell.h); a lost one leaves the waiter asleep for good. A ringer's
 * store stays in its store buffer until a fence, or until some later time.
 */
#include "without.pml"

#define FENCE 1
#define LOOK_AGAIN 2
#define ADVANCE 3
#define RINGS_FIRST 4

bool change[2];
byte rings;
byte sleepers;
bool asleep;

proctype ringer(bit own) {
    if
    :: change[own] = true
    :: !KEEP(FENCE)
    fi;
    if
    :: sleepers > 0 -> rings = rings + KEEP(ADVANCE); asleep = false
    :: else
    fi;
    change[own] = true
}

inline await(which) {
    if
    :: change[which]
    :: else ->
        sleepers++;
        do
        :: seen = rings;
            if
            :: change[which] && (looked || KEEP(LOOK_AGAIN)) -> break
            :: else
            fi;
            seen = (KEEP(RINGS_FIRST) -> seen : rings);
            atomic { asleep = rings == seen };
            !asleep;
            looked = true
        od;
        sleepers--
    fi
}

init {
    byte seen;
    bool looked;
    CHOOSE_STEP;
    atomic { run ringer(0); run ringer(1) };
    await(0);
    await(1)
}
