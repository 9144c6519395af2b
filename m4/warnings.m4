AC_DEFUN([STARSOLVE_WARNINGS], [
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [turn on strict warnings, as errors])])
WARNING_CFLAGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [
  WARNING_CFLAGS="$WARNING_CFLAGS -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes"
  WARNING_CFLAGS="$WARNING_CFLAGS -Wold-style-definition -Wpointer-arith -Wwrite-strings -Werror"
  WARNING_NVCCFLAGS="--Werror=all-warnings --compiler-options=-Wall,-Wextra,-Werror"
])
AC_SUBST([WARNING_CFLAGS])
AC_SUBST([WARNING_NVCCFLAGS])
])
