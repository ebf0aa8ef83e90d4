/* A file that is written under a hidden name, and takes its own only when it is whole. */
#ifndef PENDULA_CLI_STAGED_FILE_H
#define PENDULA_CLI_STAGED_FILE_H

#include "base/error.h"
#include "cli/place.h"

typedef struct StagedFile StagedFile;

/* `descriptor` receives the hidden file, open to read and write, for the caller to close. */
StagedFile *staged_file_create(const Place *place, bool replace, int *descriptor, Error *error);

/* Both free it. If the name has been taken meanwhile, the error says where the data is. */
bool staged_file_publish(StagedFile *staged, Error *error);
void staged_file_discard(StagedFile *staged);

#endif
