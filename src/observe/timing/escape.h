/* Writes the user's text, which may hold any bytes, so that it stays text. */
#ifndef ORIEL_OBSERVE_TIMING_ESCAPE_H
#define ORIEL_OBSERVE_TIMING_ESCAPE_H

#include <stdio.h>

/* The inside of a JSON string that is safe in a script element. Invalid UTF-8 becomes U+FFFD. */
void escape_for_json(FILE *out, const char *text);

/* Control characters and invalid UTF-8 become \xNN. */
void escape_for_terminal(FILE *out, const char *text);

#endif
