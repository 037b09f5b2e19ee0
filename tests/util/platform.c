#include "util/clock.h"
#include "util/descriptor.h"
#include "util/file.h"
#include "util/lock.h"
#include "util/thread.h"

#include "counted_heap.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>

enum { HAS_SIGNALS = false };
static bool takes_interrupts(void) { return false; }
static bool make_folder(char *pattern) { return mktemp(pattern) && mkdir(pattern) == 0; }

/* Through Windows's own names for files, so that a path that was not taken as UTF-8 is not found. */
static int remove_path(const char *path) {
    wchar_t wide[MAX_PATH];
    return !MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, MAX_PATH) || !(DeleteFileW(wide) || RemoveDirectoryW(wide));
}
#else
#include <sys/resource.h>

enum { HAS_SIGNALS = true };
static bool make_folder(char *pattern) { return mkdtemp(pattern); }
static int remove_path(const char *path) { return remove(path); }

static bool takes_interrupts(void) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    return !sigismember(&blocked, SIGUSR1);
}
#endif

static int exits;
static void count_exit(void) { exits++; }
static void count_exit_as_ten(void) { exits += 10; }

static void observe_thread(void *interruptible) {
    *(bool *)interruptible = takes_interrupts();
    thread_on_exit(count_exit);
    thread_on_exit(count_exit);
    thread_on_exit(count_exit_as_ten);
}

static void thread_takes_no_signals_and_reports_its_exit_once(void **state) {
    struct counted_heap *counted = *state;
    bool interruptible = true;
    struct thread *thread = thread_start(&counted->heap, "a name too long for Linux", observe_thread, &interruptible);
    assert_non_null(thread);
    thread_join(&counted->heap, thread);
    assert_false(interruptible);
    assert_int_equal(takes_interrupts(), HAS_SIGNALS);
    assert_int_equal(exits, 11);
}

/* Waits on another clock would return at once, again and again. */
static void monitor_sleeps_until_its_deadline(void **state) {
    struct counted_heap *counted = *state;
    struct monitor *monitor = monitor_create(&counted->heap);
    int waits = 0;
    monitor_enter(monitor);
    for (uint64_t deadline = clock_ns() + 5000000; clock_ns() < deadline; waits++) monitor_wait(monitor, deadline);
    monitor_leave(monitor);
    monitor_destroy(&counted->heap, monitor);
    assert_true(waits < 10);
}

/* A sleep that is rounded down to nothing makes a loop of them spin. */
static void short_sleeps_pass_time(void **state) {
    (void)state;
    int sleeps = 0;
    for (uint64_t deadline = clock_ns() + 5000000; clock_ns() < deadline; sleeps++) sleep_ns(100000);
    assert_true(sleeps <= 100);
}

static void monitor_is_tried_without_waiting(void **state) {
    struct counted_heap *counted = *state;
    struct monitor *monitor = monitor_create(&counted->heap);
    assert_true(monitor_try_enter(monitor));
    assert_false(monitor_try_enter(monitor));
    monitor_leave(monitor);
    assert_true(monitor_try_enter(monitor));
    monitor_leave(monitor);
    monitor_destroy(&counted->heap, monitor);
}

static void assert_file_holds(const pawl_allocator *heap, const char *path, const char *text) {
    size_t size = SIZE_MAX;
    void *bytes = file_read(heap, path, strlen(text), &size);
    assert_non_null(bytes);
    assert_int_equal(size, strlen(text));
    assert_memory_equal(bytes, text, size);
    mem_free(heap, bytes);
}

static void file_is_replaced_whole_in_new_folders(void **state) {
    const pawl_allocator *heap = &((struct counted_heap *)*state)->heap;
    const char *path = "new/größe 日本 %s/file";
    const char *texts[] = {"the first text", "second", ""};
    for (size_t i = 0; i < COUNT(texts); i++) {
        assert_true(file_replace(heap, path, texts[i], strlen(texts[i])));
        assert_file_holds(heap, path, texts[i]);
    }
    assert_int_equal(remove_path(path) || remove_path("new/größe 日本 %s") || remove_path("new"), 0);
}

/* Windows has other causes, and no pipes among its files. */
#ifndef _WIN32
static void failed_replacement_changes_nothing(void **state) {
    struct counted_heap *counted = *state;
    assert_true(file_replace(&counted->heap, "folder/file", "old", 3));
    assert_false(file_replace(&counted->heap, "folder/file/below", "new", 3));
    assert_int_equal(errno, ENOTDIR);
    assert_false(file_replace(&counted->heap, "folder", "new", 3));
    assert_int_equal(errno, EISDIR);
    counted->allowed = 0;
    assert_false(file_replace(&counted->heap, "folder/file", "new", 3));
    assert_int_equal(errno, ENOMEM);
    counted->allowed = SIZE_MAX;
    assert_file_holds(&counted->heap, "folder/file", "old");
    assert_int_equal(remove("folder/file") | remove("folder"), 0);
}

static void only_plain_files_within_the_limit_are_read(void **state) {
    const pawl_allocator *heap = &((struct counted_heap *)*state)->heap;
    assert_true(file_replace(heap, "long", "12345", 5));
    assert_int_equal(mkfifo("pipe", 0600), 0);
    size_t size;
    assert_null(file_read(heap, "long", 4, &size));
    assert_int_equal(errno, EFBIG);
    assert_null(file_read(heap, "pipe", SIZE_MAX, &size));
    assert_int_equal(errno, EINVAL);
    assert_null(file_read(heap, "missing", SIZE_MAX, &size));
    assert_int_equal(errno, ENOENT);
    assert_null(file_read(heap, ".", SIZE_MAX, &size));
    assert_int_equal(errno, EISDIR);
    assert_int_equal(remove("long") | remove("pipe"), 0);
}

static void descriptor_is_copied_under_a_low_limit(void **state) {
    (void)state;
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){256, before.rlim_max}), 0);
    const int copy = descriptor_copy(STDERR_FILENO);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &before), 0);
    assert_true(descriptor_is_open(copy));
    assert_int_equal(close(copy), 0);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(thread_takes_no_signals_and_reports_its_exit_once),
        COUNTED_TEST(monitor_sleeps_until_its_deadline),
        COUNTED_TEST(short_sleeps_pass_time),
        COUNTED_TEST(monitor_is_tried_without_waiting),
        COUNTED_TEST(file_is_replaced_whole_in_new_folders),
#ifndef _WIN32
        COUNTED_TEST(failed_replacement_changes_nothing),
        COUNTED_TEST(only_plain_files_within_the_limit_are_read),
        COUNTED_TEST(descriptor_is_copied_under_a_low_limit),
#endif
    };
    char folder[] = "files-XXXXXX";
    if (!make_folder(folder) || chdir(folder) != 0) return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    /* This fails if a half-written file was left behind. */
    return failures || chdir("..") != 0 || rmdir(folder) != 0;
}
