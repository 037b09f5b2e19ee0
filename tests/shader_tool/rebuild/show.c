#include "a.comp.h"
#include "b.h"

#include <stdio.h>

int main(void) {
    printf("%d %d %d, %d %d", A_COMP_WORKGROUP_X, A_COMP_WORKGROUP_Y, A_COMP_WORKGROUP_Z, B_WORKGROUP_X, B_WORKGROUP_Y);
    return 0;
}
