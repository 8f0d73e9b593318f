api_sources += src/api/entry.h
