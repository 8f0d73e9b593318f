api_sources += src/api/entry.h

api_sources += src/api/unsupported.c
