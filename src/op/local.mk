core_sources += src/op/allowed.c
core_sources += src/op/half.h
core_sources += src/op/kernel.c
core_sources += src/op/kernel.h
core_sources += src/op/loop.c
core_sources += src/op/loop.h
core_sources += src/op/op.c
core_sources += src/op/op.h
