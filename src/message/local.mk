core_sources += src/message/match.h
core_sources += src/message/message.h
