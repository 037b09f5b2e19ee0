#include "util/file.h"

#include "util/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_TRANSFER = 1 << 30 };

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <direct.h>
#include <io.h>
#include <process.h>
#include <windows.h>

enum { MAX_WIDE_PATH = 4096 };

typedef struct _stat64 file_status;
#define read_status _fstat64
#define flush_file _commit

static bool widen(const char *text, wchar_t wide[MAX_WIDE_PATH]) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, MAX_WIDE_PATH)) return true;
    errno = GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    return false;
}

static bool is_separator(char c) { return c == '/' || c == '\\'; }

static int open_file(const char *path, int flags) {
    wchar_t wide[MAX_WIDE_PATH];
    return widen(path, wide) ? _wopen(wide, flags | O_BINARY | O_NOINHERIT, S_IREAD | S_IWRITE) : -1;
}

static void make_folder(const char *path) {
    wchar_t wide[MAX_WIDE_PATH];
    if (widen(path, wide)) _wmkdir(wide);
}

static void remove_file(const char *path) {
    wchar_t wide[MAX_WIDE_PATH];
    if (widen(path, wide)) _wunlink(wide);
}

static bool move_file(const char *from, const char *to) {
    wchar_t wide_from[MAX_WIDE_PATH], wide_to[MAX_WIDE_PATH];
    if (!widen(from, wide_from) || !widen(to, wide_to)) return false;
    if (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING)) return true;
    DWORD error = GetLastError();
    errno = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION ? EACCES : EIO;
    return false;
}

/* The C library's stat gives every file the number 0. */
bool file_identify(const char *path, struct file_identity *out) {
    wchar_t wide[MAX_WIDE_PATH];
    if (!widen(path, wide)) return false;
    HANDLE file = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) return false;
    BY_HANDLE_FILE_INFORMATION info = {0};
    const bool on_disk = GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &info);
    CloseHandle(file);
    *out = (struct file_identity){.volume = info.dwVolumeSerialNumber,
                                  .number = (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow,
                                  .is_plain = on_disk && !(info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)};
    return true;
}

#else

#include <unistd.h>

typedef struct stat file_status;
#define read_status fstat
#define flush_file fsync

static bool is_separator(char c) { return c == '/'; }
/* Without O_NONBLOCK, opening a pipe would wait for its other end. */
static int open_file(const char *path, int flags) { return open(path, flags | O_CLOEXEC | O_NONBLOCK, 0666); }
static void make_folder(const char *path) { mkdir(path, 0777); }
static void remove_file(const char *path) { unlink(path); }
static bool move_file(const char *from, const char *to) { return rename(from, to) == 0; }

bool file_identify(const char *path, struct file_identity *out) {
    file_status status;
    if (stat(path, &status) != 0) return false;
    *out = (struct file_identity){(uint64_t)status.st_dev, status.st_ino, S_ISREG(status.st_mode)};
    return true;
}

#endif

/* Returns 0 or the errno of what failed, as does the next. */
static int read_all(int file, char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ptrdiff_t count = read(file, bytes + done, (unsigned)MIN(size - done, MAX_TRANSFER));
        if (count > 0) done += (size_t)count;
        else if (count == 0) return EIO; /* it shrank meanwhile */
        else if (errno != EINTR) return errno;
    }
    return 0;
}

static int read_open_file(const pawl_allocator *heap, int file, size_t limit, char **bytes, size_t *size) {
    file_status status;
    if (read_status(file, &status) != 0) return errno;
    const int type = status.st_mode & S_IFMT;
    if (type != S_IFREG) return type == S_IFDIR ? EISDIR : EINVAL;
    if ((uint64_t)status.st_size > limit) return EFBIG;
    *size = (size_t)status.st_size;
    *bytes = mem_alloc(heap, *size, 1);
    return *bytes ? read_all(file, *bytes, *size) : ENOMEM;
}

void *file_read(const pawl_allocator *heap, const char *path, size_t limit, size_t *size) {
    int file = open_file(path, O_RDONLY);
    if (file < 0) return NULL;
    char *bytes = NULL;
    int error = read_open_file(heap, file, limit, &bytes, size);
    close(file);
    if (!error) return bytes;
    mem_free(heap, bytes);
    errno = error;
    return NULL;
}

static bool write_all(int file, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ptrdiff_t count = write(file, bytes + done, (unsigned)MIN(size - done, MAX_TRANSFER));
        if (count >= 0) done += (size_t)count;
        else if (errno != EINTR) return false;
    }
    return true;
}

/* Returns the file, or -1. A folder that cannot be made shows in the errno of the last attempt. */
static int create_with_folders(char *path) {
    const int flags = O_WRONLY | O_CREAT | O_EXCL;
    int file = open_file(path, flags);
    if (file >= 0 || errno != ENOENT) return file;
    for (char *end = path + 1; *end; end++) {
        const char separator = *end;
        if (!is_separator(separator)) continue;
        *end = '\0';
        make_folder(path);
        *end = separator;
    }
    return open_file(path, flags);
}

/* Returns 0 or the errno of what failed. */
static int replace_through(char *draft, const char *path, const void *bytes, size_t size) {
    int file = create_with_folders(draft);
    if (file < 0) return errno;
    int error = write_all(file, bytes, size) && flush_file(file) == 0 ? 0 : errno;
    if (close(file) != 0 && !error) error = errno;
    if (!error && !move_file(draft, path)) error = errno;
    if (error) remove_file(draft);
    return error;
}

bool file_replace(const pawl_allocator *heap, const char *path, const void *bytes, size_t size) {
    static atomic_uint drafts;
    const size_t capacity = strlen(path) + sizeof ".12345678-12345678-1234567812345678.tmp";
    char *draft = mem_alloc(heap, capacity, 1);
    int error = ENOMEM;
    if (draft) {
        /* The clock tells apart processes in containers, whose ids may be equal. */
        (void)snprintf(draft, capacity, "%s.%x-%x-%" PRIx64 ".tmp", path, (unsigned)getpid(), drafts++, clock_ns());
        error = replace_through(draft, path, bytes, size);
    }
    mem_free(heap, draft);
    errno = error;
    return !error;
}
