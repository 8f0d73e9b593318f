#include "observe/timing/escape.h"

#include <string.h>

#include "base/compiler.h"

enum { INVALID = 0x110000, REPLACEMENT = 0xfffd };

struct character {
    uint32_t code; /* or INVALID, for one byte */
    size_t length;
};

static struct character decode(const char *text)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const struct character invalid = {INVALID, 1};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return (struct character){bytes[0], 1};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return invalid;
    size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return invalid;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[length] || code >= INVALID || surrogate ? invalid
                                                                : (struct character){code, length};
}

/* With the separators of lines and paragraphs. */
static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029;
}

void escape_for_json(FILE *out, const char *text)
{
    while (*text) {
        struct character next = decode(text);
        if (next.code == INVALID)
            fprintf(out, "\\u%04x", REPLACEMENT);
        else if (is_control(next.code) || strchr("<>&", *text))
            fprintf(out, "\\u%04x", next.code);
        else if (strchr("\"\\", *text))
            fprintf(out, "\\%c", *text);
        else
            fwrite(text, 1, next.length, out);
        text += next.length;
    }
}

void escape_for_terminal(FILE *out, const char *text)
{
    while (*text) {
        struct character next = decode(text);
        bool plain = next.code != INVALID && !is_control(next.code);
        for (size_t i = 0; i < next.length; i++, text++)
            if (plain)
                fputc(*text, out);
            else
                fprintf(out, "\\x%02x", (unsigned char)*text);
    }
}
