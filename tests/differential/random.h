/* One stream of random numbers. A case is made again from its seed for each device. */
#ifndef PAWL_TESTS_DIFFERENTIAL_RANDOM_H
#define PAWL_TESTS_DIFFERENTIAL_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof(array)[0]))
#define PICK(array) ((array)[below(COUNT(array))])

void random_seed(uint64_t seed);
uint32_t random_word(void);
uint32_t below(uint32_t bound);
uint32_t between(uint32_t least, uint32_t most);
bool one_in(uint32_t n);
float fraction(void); /* from 0 to just under 1 */

#endif
