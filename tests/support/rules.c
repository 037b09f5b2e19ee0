/* Fails unless each rule is in one of the logs that are its arguments: those of the rules that tests asserted. */
#include <pawl/error.h>

#include <stdio.h>
#include <string.h>

static bool is_logged(const char *rule, const char *path) {
    FILE *log = fopen(path, "r");
    if (!log) return false;
    char name[64];
    bool found = false;
    while (!found && fscanf(log, "%63s", name) == 1) found = !strcmp(name, rule);
    fclose(log);
    return found;
}

int main(int argc, char **argv) {
    uint32_t count = 0, missing = 0;
    for (const char *rule; (rule = pawl_rule_at(count).name); count++) {
        bool found = false;
        for (int i = 1; i < argc && !found; i++) found = is_logged(rule, argv[i]);
        if (!found) printf("No test provokes %s.\n", rule);
        missing += !found;
    }
    printf("Tests provoke %u of %u rules.\n", (unsigned)(count - missing), (unsigned)count);
    return missing || !count;
}
