#ifndef STARSOLVE_FOLDERS_H
#define STARSOLVE_FOLDERS_H

#include <stdbool.h>
#include <stddef.h>

/* Writes "folder/name". False, with errno set, if it does not fit. */
bool folder_join(char *path, size_t size, const char *folder, const char *name);

/* Creates the folder and its parents as needed. False, with errno set, unless we can then write in it. */
bool folder_make(const char *folder);

#endif
