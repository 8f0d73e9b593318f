bin_PROGRAMS += mpiexec
mpiexec_LDADD = libcore.la $(HWLOC_LIBS)
dist_man_MANS += src/tools/mpiexec/mpiexec.1 src/tools/mpiexec/mpirun.1

mpiexec_SOURCES = src/node/placement.c
mpiexec_SOURCES += src/node/placement.h
mpiexec_SOURCES += src/tools/mpiexec/activity.c
mpiexec_SOURCES += src/tools/mpiexec/activity.h
mpiexec_SOURCES += src/tools/mpiexec/command_line.c
mpiexec_SOURCES += src/tools/mpiexec/command_line.h
mpiexec_SOURCES += src/tools/mpiexec/deadlock.c
mpiexec_SOURCES += src/tools/mpiexec/deadlock.h
mpiexec_SOURCES += src/tools/mpiexec/descendants.c
mpiexec_SOURCES += src/tools/mpiexec/descendants.h
mpiexec_SOURCES += src/tools/mpiexec/hosts.c
mpiexec_SOURCES += src/tools/mpiexec/hosts.h
mpiexec_SOURCES += src/tools/mpiexec/linkage.c
mpiexec_SOURCES += src/tools/mpiexec/linkage.h
mpiexec_SOURCES += src/tools/mpiexec/main.c
mpiexec_SOURCES += src/tools/mpiexec/options.c
mpiexec_SOURCES += src/tools/mpiexec/options.h
mpiexec_SOURCES += src/tools/mpiexec/plan.h
mpiexec_SOURCES += src/tools/mpiexec/program.c
mpiexec_SOURCES += src/tools/mpiexec/program.h
mpiexec_SOURCES += src/tools/mpiexec/relay.c
mpiexec_SOURCES += src/tools/mpiexec/relay.h
mpiexec_SOURCES += src/tools/mpiexec/say.c
mpiexec_SOURCES += src/tools/mpiexec/say.h
mpiexec_SOURCES += src/tools/mpiexec/sink.c
mpiexec_SOURCES += src/tools/mpiexec/sink.h
mpiexec_SOURCES += src/tools/mpiexec/spawn.c
mpiexec_SOURCES += src/tools/mpiexec/spawn.h
mpiexec_SOURCES += src/tools/mpiexec/supervise.c
mpiexec_SOURCES += src/tools/mpiexec/supervise.h
mpiexec_SOURCES += src/tools/mpiexec/verdict.c
mpiexec_SOURCES += src/tools/mpiexec/verdict.h

install-exec-hook:
	ln -sf mpiexec "$(DESTDIR)$(bindir)/mpirun"

uninstall-hook:
	rm -f "$(DESTDIR)$(bindir)/mpirun"
