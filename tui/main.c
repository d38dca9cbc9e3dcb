#include <locale.h>
#include <signal.h>

#include "tui/cli/cli.h"

int main(int argc, char **argv)
{
    /* Only characters follow the locale: MLIR's numbers always have a decimal point. */
    setlocale(LC_CTYPE, "");
    /* A file size limit is then an error of one write, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    return (int)cli_main(argc, argv);
}
