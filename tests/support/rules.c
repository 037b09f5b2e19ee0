/* Fails unless each rule is in one of the logs that are its arguments: those of the rules that tests asserted.
 * A program that this machine cannot run logs "skipped:RULE" for a rule that no other provokes. */
#include <pawl/error.h>

#include <stdio.h>
#include <stdlib.h>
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

static bool is_in_any(const char *prefix, const char *rule, char **paths) {
    char entry[64];
    snprintf(entry, sizeof entry, "%s%s", prefix, rule);
    while (*paths && !is_logged(entry, *paths)) paths++;
    return *paths != NULL;
}

int main(int argc, char **argv) {
    (void)argc;
    uint32_t count = 0, provoked = 0, excused = 0;
    for (const char *rule; (rule = pawl_rule_at(count).name); count++) {
        if (is_in_any("", rule, argv + 1)) {
            provoked++;
            continue;
        }
        const bool is_excused = !getenv("PAWL_TEST_NO_SKIPS") && is_in_any("skipped:", rule, argv + 1);
        printf(is_excused ? "The test of %s was skipped.\n" : "No test provokes %s.\n", rule);
        excused += is_excused;
    }
    printf("Tests provoke %u of %u rules.\n", (unsigned)provoked, (unsigned)count);
    return provoked + excused < count || !count;
}
