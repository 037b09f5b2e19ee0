/* In a file of its own, so that the linker takes it only for a program that has no main. */
#include "support/fixture.h"

int main(int argc, char **argv) { return run_tests(argc, argv); }
