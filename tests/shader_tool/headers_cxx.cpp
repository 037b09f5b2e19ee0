// Every header compiles as C++17 with no warning, used or not, and can be included twice.
#include "2d tint.frag.h"
#include "layouts.comp.h"
#include "names.vert.h"
#include "sizes.comp.h"

#include "layouts.comp.h" // NOLINT(readability-duplicate-include)

extern "C" size_t spirv_size_seen_from_cxx() { return layouts_comp.spirv_size; }
