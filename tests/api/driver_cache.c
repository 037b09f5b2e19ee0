/* What the Vulkan driver is given of the cache file. */
#include "common.h"

#include "support/faults.h"
#include "support/folder.h"

#include <glob.h>

static size_t bytes_given_to_the_driver(void) {
    const pawl_device gpu = new_device(.cache_folder = ".");
    const size_t size = fault_layer_cache_size();
    make_stepper(gpu);
    assert_ok(pawl_device_destroy(gpu));
    return size;
}

PLAIN_TEST(driver_gets_its_bytes_back_unless_the_file_is_damaged) {
    assert_int_equal(folder_enter(NULL), 0);
    assert_int_equal(bytes_given_to_the_driver(), 0);
    assert_true(bytes_given_to_the_driver() >= sizeof(VkPipelineCacheHeaderVersionOne));

    glob_t found;
    assert_int_equal(glob("*.cache", 0, NULL, &found), 0);
    size_t size = 0;
    const char *bytes = get(found.gl_pathv[0], &size);
    put_bytes(found.gl_pathv[0], bytes, size - 1);
    globfree(&found);
    assert_int_equal(bytes_given_to_the_driver(), 0);
    assert_int_equal(folder_leave(NULL), 0);
}
