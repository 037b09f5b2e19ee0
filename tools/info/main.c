/* pawl-info lists the adapters that pawl can use, and what each can do. */
#include "survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, MAX_ADAPTERS = 256 };

static const char usage[] = "Usage: pawl-info [--json | --check]\n"
                            "Lists the adapters that pawl can use, with their features, limits and formats.\n"
                            "\n"
                            "  --json     Print JSON.\n"
                            "  --check    Test each adapter, and print a report for a bug. Exits with 1 if any fails.\n"
                            "  --version  Print the library's version.\n"
                            "  --help     Print this.\n"
                            "\n"
                            "PAWL_BACKEND=vulkan, webgpu or sdl lists one back end alone.\n"
                            "With no adapter, it says what to install and exits with 1.\n";

static const pawl_allocator heap = {0};

/* Limits and formats are known only to a device. */
static void examine(struct finding *finding) {
    const pawl_adapter *adapter = &finding->adapter;
    const pawl_device device =
        pawl_device_create(&(pawl_device_desc){.backend = adapter->backend, .adapter = adapter->name});
    if (!device.id) {
        (void)snprintf(finding->problem, sizeof finding->problem, "%s", pawl_last_error().message);
        return;
    }
    for (pawl_limit limit = 0; limit < PAWL_LIMIT_COUNT; limit++)
        finding->limits[limit] = pawl_device_limit(device, limit);
    for (pawl_format format = PAWL_FORMAT_NONE + 1; format < PAWL_FORMAT_COUNT; format++)
        finding->formats[format] = pawl_device_format(device, format);
    pawl_device_destroy(device);
}

static struct survey take_survey(void) {
    static pawl_adapter adapters[MAX_ADAPTERS];
    static struct finding findings[MAX_ADAPTERS];
    struct survey survey = {.findings = findings};
    pawl_set_error_handler((pawl_error_handler){0}); /* errors are part of the output */
    if (pawl_adapter_list(PAWL_BACKEND_AUTO, adapters, MAX_ADAPTERS, &survey.count) != PAWL_OK)
        survey.problem = pawl_last_error().message;
    survey.count = MIN(survey.count, MAX_ADAPTERS);
    for (uint32_t i = 0; i < survey.count; i++) findings[i].adapter = adapters[i];
    return survey;
}

static int run(const char *option, struct text *out) {
    if (option && (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0)) {
        text_add(out, "%s", usage);
        return EXIT_SUCCESS;
    }
    if (option && strcmp(option, "--version") == 0) {
        text_add(out, "pawl-info ");
        write_version(out);
        text_add(out, "\n");
        return EXIT_SUCCESS;
    }
    const bool checks = option && strcmp(option, "--check") == 0;
    if (option && !checks && strcmp(option, "--json") != 0) {
        (void)fprintf(stderr, "pawl-info: there is no option \"%s\".\n%s", option, usage);
        return EXIT_USAGE;
    }
    const struct survey survey = take_survey();
    if (checks) return check_adapters(out, &survey) ? EXIT_SUCCESS : EXIT_FAILURE;
    for (uint32_t i = 0; i < survey.count; i++) examine(&survey.findings[i]);
    (option ? write_json : write_plain)(out, &survey);
    return survey.count ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    if (argc > 2) {
        (void)fprintf(stderr, "pawl-info: give one option at most.\n%s", usage);
        return EXIT_USAGE;
    }
    struct text out = {.heap = &heap};
    int status = run(argc > 1 ? argv[1] : NULL, &out);
    if (out.failed || fputs(text_string(&out), stdout) == EOF || fflush(stdout) != 0 || ferror(stdout)) {
        perror("pawl-info: cannot write the output");
        status = EXIT_FAILURE;
    }
    text_free(&out);
    return status;
}
