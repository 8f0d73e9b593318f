#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 63, MOST_EDITS = 2 };

bool text_to_number(const char *text, uint64_t *number)
{
    char *end = NULL;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno)
        return false;
    *number = value;
    return true;
}

int text_find_word(const char *list, const char *word)
{
    for (int position = 0; *list; position++) {
        size_t length = strcspn(list, "|");
        if (length == strlen(word) && strncasecmp(list, word, length) == 0)
            return position;
        list += length + (list[length] == '|');
    }
    return -1;
}

/* The fewest insertions, deletions and replacements that turn `typed` into `name`. */
static size_t count_edits(const char *typed, const char *name)
{
    size_t length = strnlen(name, LONGEST_NAME);
    size_t row[LONGEST_NAME + 1];
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            bool differs = tolower((unsigned char)*typed) != tolower((unsigned char)name[i - 1]);
            size_t replaced = diagonal + differs;
            diagonal = row[i];
            row[i] = min_size(replaced, min_size(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

void text_offer(struct text_guess *guess, const char *name)
{
    size_t edits = count_edits(guess->typed, name);
    bool close = edits <= MOST_EDITS && 2 * edits <= strlen(name);
    if (close && (!guess->best || edits < guess->edits)) {
        guess->best = name;
        guess->edits = edits;
    }
}
