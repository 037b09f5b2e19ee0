#include "util/descriptor.h"

#ifdef _WIN32

bool descriptor_is_open(int fd) {
    (void)fd;
    return false;
}

void descriptor_close_on_exec(int fd) { (void)fd; }

int descriptor_copy(int fd) {
    (void)fd;
    return -1;
}

void descriptor_close_refused(int copy, int original) {
    (void)copy;
    (void)original;
}

#else

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool descriptor_is_open(int fd) { return fcntl(fd, F_GETFD) >= 0; }

void descriptor_close_on_exec(int fd) { (void)fcntl(fd, F_SETFD, FD_CLOEXEC); }

/* Vulkan's validation layer takes a descriptor for the last export that had its number, even one that was closed. So
 * copies keep away from the low numbers that exports get, if the process may have higher ones. */
enum { LOWEST_COPY = 512 };

int descriptor_copy(int fd) {
    const int copy = fcntl(fd, F_DUPFD_CLOEXEC, LOWEST_COPY);
    return copy >= 0 ? copy : fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

void descriptor_close_refused(int copy, int original) {
    struct stat a, b;
    if (fstat(copy, &a) == 0 && fstat(original, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino) close(copy);
}

#endif
