/* Stands in for libFuzzer: runs a target once on each file of a folder. */
#include <glob.h>

#include "core/base/file.h"
#include "tests/fuzz/fuzz.h"

/* A custom mutator links against it, and nothing here mutates. */
size_t LLVMFuzzerMutate(__attribute__((unused)) uint8_t *data, size_t size,
                        __attribute__((unused)) size_t room)
{
    return size;
}

int main(int argc, char **argv)
{
    Buffer pattern = {0}, error = {0};
    require(argc == 2, "the one argument is a folder of seeds", &error);
    buffer_printf(&pattern, "%s/*", argv[1]);
    glob_t seeds;
    require(glob(buffer_text(&pattern), 0, NULL, &seeds) == 0, "there are seeds", &pattern);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        Buffer seed = {0};
        fprintf(stderr, "%s\n", seeds.gl_pathv[i]);
        require(file_read(seeds.gl_pathv[i], &seed, &error), "a seed can be read", &error);
        LLVMFuzzerTestOneInput((const uint8_t *)buffer_text(&seed), seed.length);
        buffer_free(&seed);
    }
    globfree(&seeds);
    buffer_free(&pattern);
    return 0;
}
