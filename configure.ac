AC_PREREQ([2.69])
AC_INIT([schedview], [0.1.0])
AC_CONFIG_SRCDIR([lib/schedview.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects no-define tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT([disable-static])

AC_SEARCH_LIBS([sqrt], [m])
PKG_CHECK_MODULES([LIBRARY], [jansson >= 2.11 zlib libzstd >= 1.4.0 liblzma sqlite3 >= 3.31])

dnl 6.1 brought alloc_pair.
PKG_CHECK_MODULES([CURSES], [ncursesw >= 6.1])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_ARG_WITH([libtracefs], [AS_HELP_STRING([--without-libtracefs], [build without --record])])
have_tracefs=no
AS_IF([test "$with_libtracefs" != no],
      [PKG_CHECK_MODULES([TRACEFS], [libtracefs >= 1.6], [have_tracefs=yes], [
	AS_IF([test "$with_libtracefs" = yes], [AC_MSG_ERROR([$TRACEFS_PKG_ERRORS])])
	AC_MSG_WARN([--record will not work: install libtracefs 1.6 or later (Debian: libtracefs-dev) and run configure again])])])
dnl Its headers do not pass our warnings.
TRACEFS_CFLAGS=$(echo " $TRACEFS_CFLAGS" | sed 's/ -I/ -isystem /g')
AM_CONDITIONAL([HAVE_TRACEFS], [test "$have_tracefs" = yes])

AC_ARG_WITH([babeltrace2],
	[AS_HELP_STRING([--without-babeltrace2], [do not build schedview-ctf, which reads CTF traces])],
	[], [with_babeltrace2=check])
have_babeltrace2=no
AS_IF([test "$with_babeltrace2" != no],
	[PKG_CHECK_MODULES([BABELTRACE], [babeltrace2], [have_babeltrace2=yes],
		[AS_IF([test "$with_babeltrace2" = yes], [AC_MSG_ERROR([libbabeltrace2 was not found])])
		AC_MSG_WARN([without libbabeltrace2 (Debian: libbabeltrace2-dev), CTF traces cannot be read])])])
AM_CONDITIONAL([HAVE_BABELTRACE], [test "$have_babeltrace2" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNINGS="-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile schedview.pc])
AC_OUTPUT
