/* Reading what users type. */
#ifndef ORIEL_BASE_TEXT_H
#define ORIEL_BASE_TEXT_H

#include "base/compiler.h"

/* Whether all of `text` is a decimal number, without sign, that fits. */
bool text_to_number(const char *text, uint64_t *number);

/* The position of `word` in a list such as "core|numa|none", ignoring case, or -1. */
int text_find_word(const char *list, const char *word);

/* Finds what a mistyped word was meant to be: set `typed`, offer each name, and read `best`. */
struct text_guess {
    const char *typed;
    const char *best; /* NULL while nothing has come close */
    size_t edits;
};

void text_offer(struct text_guess *guess, const char *name);

#endif
