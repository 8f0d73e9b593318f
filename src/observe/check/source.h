/* Source lines, through libdw. It is loaded only when a finding needs it. */
#ifndef ORIEL_CHECK_SOURCE_H
#define ORIEL_CHECK_SOURCE_H

#include "base/compiler.h"

/* Writes "file:line" for an address within the ELF file at `path`, if that can be known. */
bool source_line(const char *path, uintptr_t address, char *text, size_t size);

#endif
