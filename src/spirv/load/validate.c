#include "spirv/load/load.h"

#if !SPIRV_HAS_VALIDATOR

bool spirv_validate(struct spirv_code code, struct spirv_error *error) {
    (void)code;
    (void)error;
    return true;
}

#else

#include <spirv-tools/libspirv.h>
#include <string.h>

/* SPIRV-Tools writes sentences on several lines; an error is one clause. */
static void make_clause(char *text) {
    char *to = text;
    for (const char *from = text; *from; from++) {
        bool blank = (unsigned char)*from <= ' ';
        if (!blank) *to++ = *from;
        else if (to != text && to[-1] != ' ') *to++ = ' ';
    }
    while (to != text && strchr(" .", to[-1])) to--;
    *to = '\0';
}

static bool validate(struct spirv_code code, spv_target_env environment, struct spirv_error *error) {
    const bool current = environment == SPV_ENV_VULKAN_1_3;
    spv_context context = spvContextCreate(environment);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetUniformBufferStandardLayout(options, current);
    spvValidatorOptionsSetScalarBlockLayout(options, current); /* reflection tells whether a block needs it */
    spv_const_binary_t binary = {.code = code.words, .wordCount = code.count};
    spv_diagnostic diagnostic = NULL;
    /* Working out names for the message takes a quarter of the time, so that waits for a failure. */
    spvValidatorOptionsSetFriendlyNames(options, false);
    spv_result_t result = spvValidateWithOptions(context, options, &binary, NULL);
    if (result != SPV_SUCCESS) {
        spvValidatorOptionsSetFriendlyNames(options, true);
        spvValidateWithOptions(context, options, &binary, &diagnostic);
        const char *reason = diagnostic ? diagnostic->error : "no reason given";
        if (!current) spirv_fail(error, SPIRV_UNSUPPORTED, "its SPIR-V is not valid in Vulkan 1.0: %s", reason);
        else spirv_fail(error, SPIRV_INVALID, "its SPIR-V is not valid: %s", reason);
        make_clause(error->text);
    }
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return result == SPV_SUCCESS;
}

bool spirv_validate(struct spirv_code code, struct spirv_error *error) {
    return validate(code, SPV_ENV_VULKAN_1_3, error);
}

bool spirv_fits_vulkan_1_0(struct spirv_code code, struct spirv_error *error) {
    return validate(code, SPV_ENV_VULKAN_1_0, error);
}

#endif
