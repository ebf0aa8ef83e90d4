/* What each Unicode character means in a model. */
#ifndef PENDULA_LANG_CHARACTERS_H
#define PENDULA_LANG_CHARACTERS_H

#include <stdbool.h>
#include <stdint.h>

enum { CHARACTER_DEGREE = 0xB0, CHARACTER_CLOSING_QUOTE = 0x201D };

/* The plain form of a typographic character, such as '-' for a minus sign; else the character. */
uint32_t character_fold(uint32_t code);

/* These take folded characters. */
bool character_is_digit(uint32_t code);
bool character_starts_name(uint32_t code);
bool character_continues_name(uint32_t code);

/* The digit that a superscript stands for, or -1. */
int character_superscript(uint32_t code);

#endif
