#include "scopes.h"
