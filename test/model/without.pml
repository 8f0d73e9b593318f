/* Which step of the protocol to leave out, or 0: see lib.sh. */
byte without;

#define KEEP(step) (without != step)
#define CHOOSE_STEP c_code { now.without = atoi(getenv("WITHOUT")); }
