/* `pendula --complete WORD...`, which the shells' completion scripts call. */
#ifndef PENDULA_CLI_COMPLETE_H
#define PENDULA_CLI_COMPLETE_H

/* Prints the candidates for the last word, one a line. None means that a file name fits. */
void complete_print(char *const *words);

#endif
