#include "observe/check/source.h"

#ifdef HAVE_LIBDW

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FUNCTIONS(X)    \
    X(dwarf_attr)       \
    X(dwarf_begin)      \
    X(dwarf_end)        \
    X(dwarf_formstring) \
    X(dwarf_get_units)  \
    X(dwarf_getsrc_die) \
    X(dwarf_haspc)      \
    X(dwarf_lineno)     \
    X(dwarf_linesrc)

#define DECLARE(name) __typeof__(name) *(name);
#define LOAD(name) loaded = loaded && (*(void **)&dw.name = dlsym(library, #name));

static struct {
    FUNCTIONS(DECLARE)
} dw;

static bool load(void)
{
    static bool loaded;
    void *library = loaded ? NULL : dlopen("libdw.so.1", RTLD_NOW);
    if (library) {
        loaded = true;
        FUNCTIONS(LOAD)
    }
    return loaded;
}

/* The file's name as the compiler was given it. */
static const char *shorten(const char *file, Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    const char *directory = dw.dwarf_formstring(dw.dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    size_t length = directory ? strlen(directory) : 0;
    return length && !strncmp(file, directory, length) && file[length] == '/' ? file + length + 1
                                                                              : file;
}

/* Tries every unit, since clang writes no table of their addresses. */
static bool search(Dwarf *dwarf, uintptr_t address, char *text, size_t size)
{
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; !dw.dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL);) {
        Dwarf_Line *line =
            dw.dwarf_haspc(&die, address) > 0 ? dw.dwarf_getsrc_die(&die, address) : NULL;
        const char *file = line ? dw.dwarf_linesrc(line, NULL, NULL) : NULL;
        int number = 0;
        if (file && !dw.dwarf_lineno(line, &number) && number > 0)
            return snprintf(text, size, "%s:%d", shorten(file, &die), number) > 0;
    }
    return false;
}

bool source_line(const char *path, uintptr_t address, char *text, size_t size)
{
    int fd = load() ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    Dwarf *dwarf = dw.dwarf_begin(fd, DWARF_C_READ);
    bool found = dwarf && search(dwarf, address, text, size);
    dw.dwarf_end(dwarf);
    close(fd);
    return found;
}

#else

bool source_line(UNUSED const char *path, UNUSED uintptr_t address, UNUSED char *text,
                 UNUSED size_t size)
{
    return false;
}

#endif
