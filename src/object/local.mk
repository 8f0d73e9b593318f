core_sources += src/object/handle.c
core_sources += src/object/handle.h
