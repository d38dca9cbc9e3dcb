/* The words of a description that stand for flags and choices. Each list ends without a name. */
#pragma once

typedef struct Word {
    const char *name;
    unsigned value;
} Word;

extern const Word trait_words[], check_words[], convention_words[], element_words[],
    type_list_words[];
