# ORIEL_TRY_CFLAG(FLAG): add FLAG to ORIEL_CFLAGS if the compiler takes it.
AC_DEFUN([ORIEL_TRY_CFLAG], [
  AC_MSG_CHECKING([whether $CC accepts $1])
  oriel_saved_cflags=$CFLAGS
  CFLAGS="$CFLAGS -Werror $1"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int declared;])],
                    [AC_MSG_RESULT([yes]); ORIEL_CFLAGS="$ORIEL_CFLAGS $1"],
                    [AC_MSG_RESULT([no])])
  CFLAGS=$oriel_saved_cflags
])

# ORIEL_MISSING(WHAT, DEBIAN-PACKAGE, FEDORA-PACKAGE): stop, naming the package to install.
AC_DEFUN([ORIEL_MISSING],
  [AC_MSG_ERROR([$1 is missing: install the package $2 (Debian, Ubuntu) or $3 (Fedora)])])
