/* A lease makes any program that would change the file wait, and tells this one, which then puts a
 * copy in the mapping's place. */
#include "tui/cli/mapped_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/session/command.h"

enum { LEAST_BYTES = 1 << 20 };

/* For the signal handler. */
static int descriptor;
static struct stat opened;
static char *mapping;

static bool is_unchanged(void)
{
    struct stat now;
    return fstat(descriptor, &now) == 0 && now.st_size == opened.st_size &&
           now.st_mtim.tv_sec == opened.st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == opened.st_mtim.tv_nsec;
}

/* Shared memory keeps its contents through memory_release_mapped, as a file does. */
static bool replace_with_copy(void)
{
    const size_t size = (size_t)opened.st_size;
    char *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED || !is_unchanged())
        return false;
    memcpy(copy, mapping, size);
    return mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, mapping) != MAP_FAILED;
}

/* The other program waits only so long, which this one may have spent suspended. */
static void give_up_lease(int number)
{
    static const char lost[] = "permscope: error: the input changed while it was being read\n";
    const int cause = errno;
    (void)number;
    if (!replace_with_copy()) {
        (void)!write(STDERR_FILENO, lost, sizeof lost - 1);
        _exit(STATUS_BAD_INPUT);
    }
    fcntl(descriptor, F_SETLEASE, F_UNLCK);
    errno = cause;
}

/* The byte after the file is a NUL, in its last page or in the one reserved behind it. */
static bool map_under_lease(void)
{
    if (fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0 || fstat(descriptor, &opened) != 0 ||
        opened.st_size < LEAST_BYTES || (size_t)opened.st_size > MAX_INPUT_BYTES)
        return false;
    const size_t size = (size_t)opened.st_size;
    mapping = mmap(NULL, size + 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return mapping != MAP_FAILED &&
           mmap(mapping, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) != MAP_FAILED;
}

bool mapped_file_open(const char *path, Buffer *text)
{
    /* Opening a named pipe to look at it would take its data. */
    if (strcmp(path, "-") == 0 || stat(path, &opened) != 0 || !S_ISREG(opened.st_mode) ||
        opened.st_size < LEAST_BYTES || (descriptor = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        return false;
    sigset_t notice;
    sigemptyset(&notice);
    sigaddset(&notice, SIGIO);
    sigprocmask(SIG_BLOCK, &notice, NULL);
    const bool mapped = map_under_lease();
    if (mapped)
        *text = (Buffer){mapping, (size_t)opened.st_size, 0};
    else
        close(descriptor);
    const struct sigaction action = {.sa_handler = mapped ? give_up_lease : SIG_IGN,
                                     .sa_flags = SA_RESTART};
    sigaction(SIGIO, &action, NULL);
    sigprocmask(SIG_UNBLOCK, &notice, NULL);
    return mapped;
}
